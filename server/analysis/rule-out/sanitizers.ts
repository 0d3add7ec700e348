// Looks for undefined behaviour in C and C++ with the sanitizers.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { describeEnd, type ProcessResult } from '../../base/process/runner';
import { isCxx } from '../../input/language';
import { expectationOf, matches } from '../judges/program/behaviour';
import { runProgram } from '../judges/program/run';
import type { Attempt } from '../reproduce/attempt';
import { allSources, findInSource, placeIn } from './places';
import { buildSource, driversFor } from './source-build';

interface Sanitizer {
  name: 'undefined' | 'address' | 'memory' | 'thread' | 'type';
  seeks: string;
  flags: string[];
  drivers: ('clang' | 'gcc')[];
  /** Shows that a source needs it. */
  neededBy?: RegExp;
}

const sanitizers: Sanitizer[] = [
  {
    name: 'undefined',
    seeks: 'undefined operations',
    flags: ['-fsanitize=undefined,float-cast-overflow', '-fno-sanitize=vptr', '-D_GLIBCXX_ASSERTIONS'],
    drivers: ['clang', 'gcc'],
  },
  { name: 'address', seeks: 'bad memory accesses', flags: ['-fsanitize=address'], drivers: ['clang', 'gcc'] },
  { name: 'memory', seeks: 'uninitialised reads', flags: ['-fsanitize=memory'], drivers: ['clang'] },
  {
    name: 'thread',
    seeks: 'data races',
    flags: ['-fsanitize=thread'],
    drivers: ['clang', 'gcc'],
    neededBy: /\b(pthread_create|thrd_create)\b|<(thread|future)>|\bstd::(j?thread|async)\b/,
  },
];

/** It reports accesses that compilers allow too, so it is asked only about a failure that needs type-based aliasing. */
const typeSanitizer: Sanitizer = {
  name: 'type',
  seeks: 'accesses through another type',
  flags: ['-fsanitize=type'],
  drivers: ['clang'],
};

const slowdown = 4;
/** Has the memory sanitizer report a missing return value only where it is used. */
const onlyUses = '-fno-sanitize-memory-param-retval';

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
  /** The sanitizers that apply and could not run. `gap` says what was not sought, and why. */
  failed: { name: Sanitizer['name']; gap: string }[];
}

/** Runs the unoptimised program under each sanitizer that applies. */
export async function sanitize(attempt: Attempt): Promise<SanitizerReport> {
  const { session } = attempt;
  session.host.progress({ stage: 'Checking the program for undefined behaviour' });
  const applying = sanitizers.filter(({ neededBy }) => !neededBy || findInSource(attempt, neededBy));
  const outcomes = await session.runner.map(applying, (sanitizer) => runUnder(sanitizer, attempt));
  const [plain, padded] = outcomes.map((outcome) => ('clean' in outcome ? outcome : undefined));
  const finding = outcomes.find((outcome) => 'finding' in outcome)?.finding;
  const dependsOnLayout =
    plain && plain.driver === padded?.driver && !matches(plain.clean, expectationOf(padded.clean));
  return {
    fault: finding ? faultFrom(finding, attempt) : dependsOnLayout ? diagnostic('depends-on-addresses') : undefined,
    isUndefined: finding !== undefined,
    failed: applying.flatMap(({ name, seeks }, at) =>
      'failed' in outcomes[at]! ? { name, gap: `${seeks} (${outcomes[at].failed})` } : [],
    ),
  };
}

/** Undefined where no installed clang has TypeSanitizer. */
export async function sanitizeTypes(attempt: Attempt): Promise<{ fault?: Diagnostic } | undefined> {
  const outcome = await runUnder(typeSanitizer, attempt);
  return 'failed' in outcome
    ? undefined
    : { fault: 'finding' in outcome ? faultFrom(outcome.finding, attempt) : undefined };
}

const faultFrom = ({ what, file, line }: Finding, attempt: Attempt) =>
  diagnostic('undefined-behaviour', { what, place: placeIn(attempt, file, line) });

async function runUnder(sanitizer: Sanitizer, attempt: Attempt): Promise<Outcome> {
  const { name, flags, drivers } = sanitizer;
  const { session } = attempt;
  // A library that is not built with it makes all that it writes look uninitialised.
  const usesLibraries = isCxx(attempt.reproducer.language) && findInSource(attempt, /\bstd::|namespace std\b/);
  if (name === 'memory' && (usesLibraries || attempt.args.some((arg) => /^-l(?!(m|pthread)$)/.test(arg)))) {
    return { failed: 'the program uses libraries that are not instrumented' };
  }
  let failed = `there is no ${drivers.join(' or ')}`;
  for (const driver of driversFor(attempt, ...drivers)) {
    const { executable, named } = await buildSource(driver, ['-O0', '-g', '-w', ...flags], attempt, session);
    if (!executable) {
      failed = 'the program does not build with that sanitizer';
      continue;
    }
    const limits = { seconds: session.timeoutSeconds * slowdown, memoryBytes: Infinity };
    const run = await runProgram(executable, session, limits, environmentFor(attempt));
    const finding = readFinding(
      named(run.stderr),
      allSources(attempt).map((source) => source.name),
    );
    if (finding && name === 'memory' && endsWithoutValue(finding, attempt) && !flags.includes(onlyUses))
      return runUnder({ ...sanitizer, flags: [...flags, onlyUses] }, attempt);
    if (finding) return { finding };
    if (run.stopped) return { failed: `the program ${describeEnd(run)}` };
    const complaint =
      /^(?:==\d+==)?(?:ERROR|FATAL): (\w+Sanitizer.*)|(ReserveShadowMemoryRange failed|\w+Sanitizer can not mmap)/m.exec(
        run.stderr,
      );
    if (!complaint) return { clean: run, driver };
    // Another compiler's runtime may get on with this kernel.
    failed = (complaint[1] ?? complaint[2]!).slice(0, 80);
  }
  return { failed };
}

/** The memory sanitizer stops at the closing brace of such a function, which C allows unless the value is used. */
function endsWithoutValue({ file, line = 0 }: Finding, attempt: Attempt): boolean {
  const source = allSources(attempt).find((each) => each.name === file);
  return source?.content.toString().split('\n')[line - 1]?.trim() === '}';
}

function environmentFor({ toolchain }: Attempt): Record<string, string> {
  const symbolizer = toolchain.tools['llvm-symbolizer']?.path;
  const common = `allocator_may_return_null=1${symbolizer ? `:external_symbolizer_path='${symbolizer}'` : ''}`;
  return {
    UBSAN_OPTIONS: `${common}:halt_on_error=1`,
    ASAN_OPTIONS: `${common}:detect_leaks=0:detect_stack_use_after_return=1`,
    MSAN_OPTIONS: common,
    TSAN_OPTIONS: `${common}:halt_on_error=1:report_thread_leaks=0:report_signal_unsafe=0:detect_deadlocks=0`,
    TYSAN_OPTIONS: common,
  };
}

const findingsByKind: Record<string, string> = {
  'use-of-uninitialized-value': 'a read of an uninitialised value',
  'data race': 'a data race',
  'type-aliasing-violation': 'an access through a pointer of another type, which breaks strict aliasing',
  SEGV: 'an access to memory that it may not touch',
};

/** `sources` are the names whose lines are worth citing. */
export function readFinding(stderr: string, sources: string[]): Finding | undefined {
  // a.c:4:12: runtime error: signed integer overflow: 2147483647 + 1 cannot be represented in type 'int'
  const operation = /^(.*?):(\d+):\d+: runtime error: (.*)/m.exec(stderr);
  if (operation) return { what: operation[3]!, file: operation[1], line: Number(operation[2]) };
  // /usr/include/c++/12/bits/stl_vector.h:1123: …: Assertion '__n < this->size()' failed.
  const precondition = /^\/\S*\/c\+\+\/.*: Assertion '(.*)' failed/m.exec(stderr)?.[1];
  if (precondition) return { what: `it breaks the precondition ${precondition} of the C++ library` };
  // ==7==ERROR: AddressSanitizer: heap-use-after-free on address 0x50…
  //     #0 0x55d1 in main a.c:6:10
  const access =
    /^(?:==\d+==)?(?:ERROR|WARNING): (?:Address|Memory|Thread|Type)Sanitizer: (?:attempting )?(data race|[\w-]+)/m.exec(
      stderr,
    );
  // Running out of stack or memory breaks no rule of the language.
  if (!access || /^(stack-overflow|out-of-memory|out|allocator|requested|ILL|ABRT)$/.test(access[1]!)) return undefined;
  const places = [...stderr.slice(access.index).matchAll(/^ *#\d+ .*? ([^\s:]+):(\d+)/gm)];
  const place = places.find(([, file]) => sources.includes(file!));
  return { what: findingsByKind[access[1]!] ?? access[1]!, file: place?.[1], line: place && Number(place[2]) };
}
