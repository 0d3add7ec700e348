// Runs the user's own command after an edit.
import { detectWrongCode } from '../../analysis/judges';
import { excerpt } from '../../analysis/judges/judge';
import { asSentence } from '../../analysis/judges/refinement/checker';
import { reproduce } from '../../analysis/reproduce';
import type { Reproduction } from '../../analysis/reproduce/attempt';
import { openChain } from '../../analysis/stages/open';
import { unless } from '../../base/diagnostics/errors';
import type { Toolchain } from '../../toolchain/types';
import { withoutOutput, type Assessment } from './assessor';

/** What the user's own command gives after the edit. */
export async function rerun(original: Reproduction, after: Toolchain) {
  const { reproducer, args, judge, session } = original;
  session.host.progress({ stage: 'Rerunning the reproducer' });

  const { first } = original.chain;
  // The right answer to invalid code is an error, with which no chain opens.
  const whole = await (first.diagnoses
    ? first.withToolchain(after)
    : openChain(reproducer, args, after, session).then((it) => it.whole));
  const { outcome, summary, compiled } = await judge.trial(whole, { timeoutSeconds: session.timeoutSeconds });
  const result = (assessment: Assessment) => ({ ...assessment, output: compiled.output && excerpt(compiled.output) });
  if (compiled.output === undefined) return result({ ...withoutOutput(compiled), summary });
  if (judge.judgesOutput) {
    // The failure's own judge is set up to find that failure quickly, and the edit may have brought another.
    const fresh = outcome === 'pass' && !judge.needsWholeInput && (await detectWrongCode(whole, compiled, session));
    if (fresh && 'judge' in fresh) return result({ status: 'wrong', summary: fresh.judge.failure.summary });
    if (fresh && 'correct' in fresh) return result({ status: 'right', summary: asSentence(fresh.correct) });
    if (outcome !== 'other') return result({ status: outcome === 'pass' ? 'right' : 'wrong', summary });
    // A fresh look has the full time, or says why it has no verdict.
    const now = await unless(['not-reproduced'], reproduce([{ ...reproducer, args }], session, after));
    if (now) return result({ status: 'wrong', summary: now.judge.failure.summary });
    return result({ status: 'right', summary: 'The reproducer passes.' });
  }

  // IR is judged on the guilty pass alone, where no other pass can be what the judge objects to.
  const canRun = whole.program !== undefined || session.judging.testScript !== undefined;
  const diagnosis = canRun ? await unless(['cannot-judge'], detectWrongCode(whole, compiled, session)) : undefined;
  if (diagnosis && 'correct' in diagnosis)
    return result({ status: 'right', summary: `It compiles, and ${diagnosis.correct}.` });
  if (diagnosis && 'judge' in diagnosis && diagnosis.judge.needsWholeInput) {
    return result({ status: 'wrong', summary: diagnosis.judge.failure.summary });
  }
  return result({ status: 'unjudged', summary });
}
