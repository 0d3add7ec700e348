// Builds a case's C or C++ with a driver, outside the stages under test.
import uniqBy from 'lodash-es/uniqBy';
import { succeeded, type ProcessResult } from '../../base/process/runner';
import { realPath } from '../../base/process/sandbox/paths';
import { isCxx } from '../../input/language';
import { sourcesOf } from '../../input/sources';
import { programsNamed } from '../../toolchain/programs';
import { runProgram } from '../judges/program/run';
import type { Attempt } from '../reproduce/attempt';
import { buildSeconds, type Session } from '../session';
import { withHeadersOnDisk } from '../stages/headers';

export type Compile = Pick<Attempt, 'reproducer' | 'args' | 'toolchain'>;

/** Flags that say what a source means, and that clang and GCC read alike. */
const meaningFlag =
  /^-([DUIlL]|i(nclude|quote|system|macros)|std=|ansi$|pthread$|-?target(=|$)|-sysroot|m(?!llvm|ain-file|relocation|frame|constructor|tune)|f(no-)?(wrapv|strict-aliasing|finite-loops|rounding-math|strict-overflow|(un)?signed-(char|bitfields)|short-(enums|wchar)|common|gnu89-inline|ms-extensions|openmp|builtin|permissive|pack-struct|delete-null-pointer-checks))/;
const takesNextWord = /^-([DUIlL]|i(nclude|quote|system|macros)|target|-sysroot)$/;

function meaningFlags(args: readonly string[]): string[] {
  return args.filter((arg, index) => {
    const before = args[index - 1] ?? '';
    return takesNextWord.test(before) || (meaningFlag.test(arg) && !/^-(mllvm|X)/.test(before));
  });
}

/**
 * The toolchain's own driver first. One that is built from a checkout often has no runtime libraries, so those on PATH
 * follow.
 */
export function driversFor({ toolchain }: Compile, ...names: ('clang' | 'gcc')[]): string[] {
  const own = names.flatMap((name) => (toolchain.tools[name]?.args?.length ? [] : (toolchain.tools[name]?.path ?? [])));
  const preferred = names.toSorted((a, b) => Number(b in toolchain.tools) - Number(a in toolchain.tools));
  return uniqBy([...own, ...preferred.flatMap((name) => programsNamed(name))], realPath);
}

export const isClang = (driver: string) => /clang[^/]*$/.test(driver);

interface SourceBuild {
  process: ProcessResult;
  /** Undefined where it did not build. */
  executable?: string;
  /** Gives the sources in a message the names that the user knows. */
  named(message: string): string;
}

/** Builds the case's C or C++ with a driver, outside the stages under test. */
export async function buildSource(driver: string, flags: string[], attempt: Compile, session: Session) {
  const { reproducer, args } = withHeadersOnDisk(attempt.reproducer, attempt.args, session);
  const { scratch, runner } = session;
  const sources = [reproducer, ...(reproducer.otherSources ?? [])];
  const paths = sources.map(({ content, language }) => scratch.store(content, `.${language}`));
  const folders = new Set(sourcesOf(reproducer, args).flatMap((source) => source.reproducer.directory ?? []));
  const includes = [...folders].flatMap((folder) => ['-iquote', folder]);
  const libraries = ['-lm', '-pthread', ...(sources.some(({ language }) => isCxx(language)) ? ['-lstdc++'] : [])];
  const executable = scratch.freshPath('.exe');
  // clang refuses much old C that GCC only warns of.
  const lenient = isClang(driver) ? ['-Wno-everything'] : [];
  const process = await runner.run({
    file: driver,
    args: [
      ...paths,
      ...meaningFlags([...(reproducer.otherSources ?? []).flatMap((source) => source.args ?? []), ...args]),
      ...includes,
      ...lenient,
      ...flags,
      ...libraries,
      '-o',
      executable,
    ],
    cwd: scratch.directory,
    limits: { seconds: buildSeconds(session), memoryBytes: Infinity },
  });
  const named = (message: string) =>
    paths.reduce((text, path, index) => text.replaceAll(path, () => sources[index]!.name), message);
  return { process, executable: succeeded(process) ? executable : undefined, named } satisfies SourceBuild;
}

/** What a build with the first of these drivers that manages one does. Undefined where none builds the program. */
export async function runBuiltWith(drivers: string[], flags: string[], attempt: Attempt, env?: Record<string, string>) {
  const { session } = attempt;
  for (const driver of drivers) {
    const { executable } = await buildSource(driver, ['-w', ...flags], attempt, session);
    if (executable)
      return { driver, run: await runProgram(executable, session, { seconds: session.timeoutSeconds }, env) };
  }
  return undefined;
}
