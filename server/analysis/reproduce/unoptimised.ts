// Checks the unoptimised build too, for a program that optimisation does not change.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import { isC } from '../../input/language';
import { describeDifference, matches, type Expectation } from '../judges/program/behaviour';
import { interpretProgram } from '../rule-out/interpreted';
import { runWithOtherCompiler } from '../rule-out/second-opinion';
import type { Attempt } from './attempt';

/** Either a right output that differs from the program's, or a note of what its output was compared with. */
export async function checkUnoptimised(
  attempt: Attempt,
  behaviour: Expectation,
): Promise<{ note: Diagnostic; right?: Buffer }> {
  const other = await (isC(attempt.reproducer.language)
    ? runWithOtherCompiler(attempt, '-O0')
    : runInInterpreter(attempt));
  if (other && !other.run.stopped) {
    const { compiler, run } = other;
    if (matches(run, behaviour)) return { note: diagnostic('other-compiler-agrees', { compiler }) };
    const difference = describeDifference(run, behaviour);
    return { note: diagnostic('unoptimised-differs', { compiler, difference }), right: run.stdout };
  }
  const stated = attempt.reproducer.claim?.output;
  if (stated === undefined) return { note: diagnostic('unoptimised-unchecked') };
  if (behaviour.stdout.includes(stated)) return { note: diagnostic('prints-stated-output', { stated }) };
  const right = Buffer.from(behaviour.stdout.endsWith('\n') ? `${stated}\n` : stated);
  return { note: diagnostic('stated-output-differs', { stated }), right };
}

async function runInInterpreter(attempt: Attempt) {
  const { behaviour } = await interpretProgram(attempt);
  return behaviour && { compiler: 'the interpreter', run: behaviour };
}
