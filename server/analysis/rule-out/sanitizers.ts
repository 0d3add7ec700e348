// Looks for undefined behaviour in C and C++ with the sanitizers.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { describeEnd, type ProcessResult } from '../../base/process/runner';
import { runProgram } from '../judges/program/run';
import type { Attempt } from '../reproduce/attempt';
import type { Session } from '../session';
import { buildSource, driversFor } from './source-build';

interface Sanitizer {
  seeks: string;
  flags: string[];
  drivers: ('clang' | 'gcc')[];
}

const sanitizers: Sanitizer[] = [
  {
    seeks: 'undefined operations',
    flags: ['-fsanitize=undefined,float-cast-overflow', '-fno-sanitize=vptr'],
    drivers: ['clang', 'gcc'],
  },
  { seeks: 'bad memory accesses', flags: ['-fsanitize=address'], drivers: ['clang', 'gcc'] },
  { seeks: 'uninitialised reads', flags: ['-fsanitize=memory'], drivers: ['clang'] },
];

const slowdown = 4;

/** What is undefined, and where. */
interface Finding {
  what: string;
  file?: string;
  line?: number;
}

type Outcome = { finding: Finding } | { failed: string } | { clean: ProcessResult; driver: string };

export interface SanitizerReport {
  /** Undefined behaviour, or else that two builds which differ only in where things lie behave differently. */
  fault?: Diagnostic;
  isUndefined: boolean;
  /** What was not sought, and why. */
  gaps: string[];
}

/** Runs the unoptimised program under each sanitizer. */
export async function sanitize(attempt: Attempt): Promise<SanitizerReport> {
  const { session } = attempt;
  session.host.progress({ stage: 'Checking the program for undefined behaviour' });
  const outcomes = await session.runner.map(sanitizers, (sanitizer) => runUnder(sanitizer, attempt, session));
  const [plain, padded] = outcomes.map((outcome) => ('clean' in outcome ? outcome : undefined));
  const behaviour = ({ clean }: { clean: ProcessResult }) => `${describeEnd(clean)} ${clean.stdout.toString('latin1')}`;
  const finding = outcomes.find((outcome) => 'finding' in outcome)?.finding;
  const dependsOnLayout = plain && plain.driver === padded?.driver && behaviour(plain) !== behaviour(padded);
  return {
    fault: finding
      ? diagnostic('undefined-behaviour', finding)
      : dependsOnLayout
        ? diagnostic('depends-on-addresses')
        : undefined,
    isUndefined: finding !== undefined,
    gaps: outcomes.flatMap((outcome, at) =>
      'failed' in outcome ? `${sanitizers[at]!.seeks} (${outcome.failed})` : [],
    ),
  };
}

async function runUnder({ flags, drivers }: Sanitizer, attempt: Attempt, session: Session): Promise<Outcome> {
  // A library that is not built with it makes all that it writes look uninitialised.
  const usesLibraries =
    /^(cpp|ii)$/.test(attempt.reproducer.language) &&
    /\bstd::|namespace std\b/.test(attempt.reproducer.content.toString());
  if (flags.includes('-fsanitize=memory') && (usesLibraries || attempt.args.some((arg) => /^-l(?!m$)/.test(arg)))) {
    return { failed: 'the program uses libraries that are not instrumented' };
  }
  let failed = `there is no ${drivers.join(' or ')}`;
  for (const driver of driversFor(attempt, ...drivers)) {
    const { executable, named } = await buildSource(driver, ['-O0', '-g', '-w', ...flags], attempt, session);
    failed = 'the program does not build with that sanitizer';
    if (!executable) continue;
    const limits = { seconds: session.timeoutSeconds * slowdown, memoryBytes: Infinity };
    const run = await runProgram(executable, session, limits, environmentFor(attempt));
    const finding = readFinding(named(run.stderr), namesOf(attempt));
    if (finding && flags.includes('-fsanitize=memory') && endsWithoutValue(finding, attempt))
      return { failed: 'a function ends without its value' };
    if (finding) return { finding };
    if (run.stopped) return { failed: `the program ${describeEnd(run)}` };
    const complaint =
      /^(?:==\d+==)?(?:ERROR|FATAL): (\w+Sanitizer.*)|(ReserveShadowMemoryRange failed|\w+Sanitizer can not mmap)/m.exec(
        run.stderr,
      );
    return complaint ? { failed: (complaint[1] ?? complaint[2]!).slice(0, 80) } : { clean: run, driver };
  }
  return { failed };
}

/** The memory sanitizer stops at the closing brace of such a function, which C allows unless the value is used. */
function endsWithoutValue({ file, line = 0 }: Finding, { reproducer }: Attempt): boolean {
  const source = [reproducer, ...(reproducer.otherSources ?? [])].find((each) => each.name === file);
  return source?.content.toString().split('\n')[line - 1]?.trim() === '}';
}

const namesOf = ({ reproducer }: Attempt) => [reproducer, ...(reproducer.otherSources ?? [])].map(({ name }) => name);

function environmentFor({ toolchain }: Attempt): Record<string, string> {
  const symbolizer = toolchain.tools['llvm-symbolizer']?.path;
  const common = `allocator_may_return_null=1${symbolizer ? `:external_symbolizer_path='${symbolizer}'` : ''}`;
  return {
    UBSAN_OPTIONS: `${common}:halt_on_error=1`,
    ASAN_OPTIONS: `${common}:detect_leaks=0:detect_stack_use_after_return=1`,
    MSAN_OPTIONS: common,
  };
}

const findingsByKind: Record<string, string> = {
  'use-of-uninitialized-value': 'a read of an uninitialised value',
  SEGV: 'an access to memory that it may not touch',
};

/** `sources` are the names whose lines are worth citing. */
export function readFinding(stderr: string, sources: string[]): Finding | undefined {
  // a.c:4:12: runtime error: signed integer overflow: 2147483647 + 1 cannot be represented in type 'int'
  const operation = /^(.*?):(\d+):\d+: runtime error: (.*)/m.exec(stderr);
  if (operation) return { what: operation[3]!, file: operation[1], line: Number(operation[2]) };
  // ==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x50…
  //     #0 0x55d1 in main a.c:6:10
  const access = /^==\d+==(?:ERROR|WARNING): (?:Address|Memory)Sanitizer: (?:attempting )?([\w-]+)/m.exec(stderr);
  // Running out of stack or memory breaks no rule of the language.
  if (!access || /^(stack-overflow|out-of-memory|out|allocator|requested|ILL|ABRT)$/.test(access[1]!)) return undefined;
  const places = [...stderr.slice(access.index).matchAll(/^ *#\d+ \S+ in \S+ (.*?):(\d+)/gm)];
  const place = places.find(([, file]) => sources.includes(file!));
  return { what: findingsByKind[access[1]!] ?? access[1]!, file: place?.[1], line: place && Number(place[2]) };
}

/** The line of a cast that GCC finds to break the aliasing rules. */
export async function typePunning(attempt: Attempt): Promise<string | undefined> {
  const [gcc] = driversFor(attempt, 'gcc');
  if (!gcc) return undefined;
  const { process, named } = await buildSource(
    gcc,
    ['-O2', '-fsyntax-only', '-Wstrict-aliasing=2'],
    attempt,
    attempt.session,
  );
  return /^(.*?:\d+):\d+: warning: dereferencing type-punned pointer/m.exec(named(process.stderr))?.[1];
}
