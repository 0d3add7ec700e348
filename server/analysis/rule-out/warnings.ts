// Asks the compilers for their warnings about undefined and unspecified behaviour.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import type { Attempt } from '../reproduce/attempt';
import { allSources, placeIn } from './places';
import { buildSource, driversFor, isClang } from './source-build';

/** Warnings of clang and GCC about what no run can show, as the front end has made its choice by then. */
const unseenByRuns = 'unsequenced sequence-point string-compare address odr lto-type-mismatch'.split(' ');
/** Those that a clean run in the interpreter answers. */
const seenByInterpreter =
  `return-stack-address return-local-addr dangling dangling-gsl dangling-pointer format varargs non-pod-varargs
  invalid-noreturn incompatible-library-redeclaration builtin-declaration-mismatch int-conversion cast-function-type
  tautological-undefined-compare tautological-pointer-compare infinite-recursion class-memaccess`.split(/\s+/);
/** Those that MemorySanitizer answers too. */
const uninitialised = ['return-type', 'uninitialized', 'sometimes-uninitialized', 'maybe-uninitialized'];
/** These only say that a promise may be broken. */
const castsAwayConst = ['cast-qual', 'discarded-qualifiers', 'incompatible-pointer-types-discards-qualifiers'];

export interface Warning {
  option: string;
  message: string;
  place: string;
}

/** Those of the toolchain's own kind of compiler, and of the other kind. */
export async function compilerWarnings(attempt: Attempt): Promise<Warning[]> {
  const drivers = (['clang', 'gcc'] as const).flatMap((name) => driversFor(attempt, name)[0] ?? []);
  const names = allSources(attempt).map(({ name }) => name);
  const warnings = await attempt.session.runner.map(drivers, async (driver) => {
    // GCC finds most of them while it optimises, and compares the files' declarations at link time.
    const flags = isClang(driver)
      ? [
          '-fsyntax-only',
          ...[...unseenByRuns, ...seenByInterpreter, ...uninitialised, ...castsAwayConst].map((name) => `-W${name}`),
        ]
      : ['-O2', '-Wall', '-Wcast-qual', '-Wstrict-aliasing=2', names.length > 1 ? '-flto' : '-S'];
    const { process, named } = await buildSource(driver, flags, attempt, attempt.session);
    // a.c:3:10: warning: variable 'r' is uninitialized when used here [-Wuninitialized]
    const lines = named(process.stderr).matchAll(
      /^(.*?):(\d+):\d+: (?:warning|error): (.*) \[(?:-Werror,)?-W([\w-]+)=?\]$/gm,
    );
    return [...lines].flatMap(([, file, line, message, option]) =>
      names.includes(file!)
        ? { option: option!, message: message!.slice(0, 200), place: placeIn(attempt, file, Number(line))! }
        : [],
    );
  });
  return warnings.flat();
}

/** The warnings that the checks which ran have not answered. */
export function openWarnings(
  warnings: Warning[],
  ran: { interpreter: boolean; memorySanitizer: boolean },
): Diagnostic[] {
  const open = [
    unseenByRuns,
    ran.interpreter ? [] : [seenByInterpreter, ran.memorySanitizer ? [] : uninitialised],
  ].flat(2);
  // GCC also says this of a test that is merely needless.
  const telling = warnings.filter(
    ({ option, message }) => open.includes(option) && (option !== 'address' || message.includes('string literal')),
  );
  return telling.slice(0, 1).map((warning) => diagnostic('compiler-warning', warning));
}

export const dropsConst = (warnings: Warning[]) => warnings.some(({ option }) => castsAwayConst.includes(option));
