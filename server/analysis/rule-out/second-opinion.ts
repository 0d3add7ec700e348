// Compares the program's behaviour with that under another compiler, and in builds that must not differ.
import { basename } from 'node:path';
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { isC } from '../../input/language';
import { describeDifference, expectationOf, matches } from '../judges/program/behaviour';
import type { Attempt, Reproduction } from '../reproduce/attempt';
import { placeOfFailure } from './places';
import { driversFor, runBuiltWith } from './source-build';

/** The drivers of the family that is not under test. */
const otherDrivers = (attempt: Attempt) =>
  isC(attempt.reproducer.language) ? driversFor(attempt, attempt.toolchain.family === 'gcc' ? 'clang' : 'gcc') : [];

/** What the program does when the other compiler builds it. Undefined where there is none, or its build cannot run. */
export async function runWithOtherCompiler(attempt: Attempt, level: string) {
  const built = await runBuiltWith(otherDrivers(attempt), [level], attempt);
  return built && { compiler: basename(built.driver), run: built.run };
}

/** `agreeing` names the other compiler, if its unoptimised build does what is expected. */
export async function askOtherCompiler(
  found: Reproduction,
  isDefined: boolean,
): Promise<{ agreeing?: string; doubt?: Diagnostic }> {
  const expected = found.judge.expected!;
  const levels = isDefined ? ['-O0'] : ['-O0', '-O2'];
  const [plain, optimised] = await found.session.runner.map(levels, (level) => runWithOtherCompiler(found, level));
  if (!plain) return {};
  const { compiler } = plain;
  if (!matches(plain.run, expected)) {
    const difference = describeDifference(plain.run, expected);
    return { doubt: diagnostic('compilers-disagree', { compiler, difference, place: await placeOfFailure(found) }) };
  }
  // Two compilers seldom have the same bug, but they make use of the same undefined behaviour.
  if (!optimised || matches(optimised.run, expected)) return { agreeing: compiler };
  return { doubt: diagnostic('both-compilers-fail', { compiler, place: await placeOfFailure(found) }) };
}

/**
 * Stands in for MemorySanitizer: the program must do the same whatever its fresh variables and allocations hold.
 * Undefined where no compiler can fill them.
 */
export async function readsUnwrittenMemory(attempt: Attempt): Promise<boolean | undefined> {
  const fillings = [
    ['zero', '255'],
    ['pattern', '85'],
  ];
  const [first, second] = await attempt.session.runner.map(fillings, ([stack, heap]) =>
    runBuiltWith(driversFor(attempt, 'clang', 'gcc'), ['-O0', `-ftrivial-auto-var-init=${stack}`], attempt, {
      MALLOC_PERTURB_: heap!,
    }),
  );
  return first && second && !matches(first.run, expectationOf(second.run));
}
