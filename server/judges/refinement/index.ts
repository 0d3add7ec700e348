import type { Subject, Verdict } from '../../compilers/types';
import type { Session } from '../../session';
import { checkRefinement, findAliveTv, missingAliveTv, withoutUnsupported } from './alive-tv';
import { excerpt, outputOracle, type Detection, type Detector } from '../detector';
import { memoByText } from '../../storage/memo';

/** Wrong IR shows as output that Alive2 finds not to refine the input. */
export const detectWrongIr: Detector = async (subject, { output }, session) => {
  if (!subject.refinable || output === undefined) return undefined;
  return refinementOf(subject, output, session.timeoutSeconds, session);
};

export async function refinementOf(
  subject: Subject,
  output: string,
  seconds: number,
  session: Session,
): Promise<Detection> {
  // Printing the input through the compiler makes the two texts comparable.
  const untouched = (await subject.compile({ steps: [] })).output;
  if (untouched === output) return { correct: 'the passes leave the IR unchanged' };
  if (!findAliveTv(session)) return { cannotJudge: missingAliveTv(session) };

  const started = performance.now();
  const found = await checkRefinement(untouched ?? subject.input, output, seconds, session);
  if (found.result === 'correct') return { correct: 'Alive2 finds the transformation correct' };
  if (found.result === 'unknown') {
    return { cannotJudge: `alive-tv gave no verdict (${found.why}). Try --alive-arg, a longer --timeout, or --test.` };
  }
  if (withoutUnsupported(subject.input) !== subject.input) {
    session.notes.add('noalias, nofree and !tbaa were removed for Alive2, which can make a correct change look wrong.');
  }

  const verdictSeconds = (performance.now() - started) / 1000;
  // Trials are much like the first check, and a few hard ones must not use up the user's time.
  const trialSeconds = Math.min(seconds, Math.max(1, 2 * verdictSeconds));
  const memo = memoByText<Verdict>();
  const wrong = (error: string): Verdict => ({ outcome: 'fail', summary: `Alive2: ${error}.` });
  void memo([output, subject.input], async () => wrong(found.error));
  if (untouched)
    void memo([untouched, subject.input], async () => ({ outcome: 'pass', summary: 'The IR is unchanged.' }));

  const judge = (current: Subject, output: string, input = current.input) =>
    memo([output, input], async () => {
      const checked = await checkRefinement(input, output, trialSeconds, session);
      if (checked.result === 'wrong') return wrong(checked.error);
      if (checked.result === 'correct') return { outcome: 'pass', summary: 'Alive2 finds the result correct.' };
      return { outcome: 'other', summary: `alive-tv gave no verdict (${checked.why}).` };
    });
  const failure = {
    kind: 'miscompilation' as const,
    signature: 'wrong IR',
    summary: `Alive2${found.function ? `, on @${found.function}` : ''}: ${found.error}.`,
    stack: [],
    counterexample: excerpt(found.counterexample),
  };
  return { oracle: { ...outputOracle(failure, judge), verdictSeconds } };
}
