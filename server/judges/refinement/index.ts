import type { Compilation } from '../../compilers/types';
import type { Session } from '../../session';
import { aliveTv, missingAliveTv } from './alive-tv';
import type { RefinementChecker } from './checker';
import { excerpt, outputJudge, type Diagnosis, type Diagnose, type Verdict } from '../judge';
import { memoByText } from '../../storage/memo';

/** Undefined where nothing can judge IR. */
export function refinementChecker(session: Session): RefinementChecker | undefined {
  return aliveTv(session);
}

/** Wrong IR shows as output that does not refine the input. */
export const detectWrongIr: Diagnose = async (compilation, { output }, session) => {
  if (!compilation.refinable || output === undefined) return undefined;
  return refinementOf(compilation, output, session.timeoutSeconds, session);
};

export async function refinementOf(
  compilation: Compilation,
  output: string,
  seconds: number,
  session: Session,
): Promise<Diagnosis> {
  // Printing the input through the compiler makes the two texts comparable.
  const untouched = (await compilation.compile({ steps: [] })).output;
  if (untouched === output) return { correct: 'the passes leave the IR unchanged' };
  const checker = refinementChecker(session);
  if (!checker) return { cannotJudge: missingAliveTv(session) };

  const started = performance.now();
  const found = await checker.check(untouched ?? compilation.input, output, seconds);
  if (found.result === 'correct') return { correct: `${checker.name} finds the transformation correct` };
  if (found.result === 'unknown') {
    return { cannotJudge: `alive-tv gave no verdict (${found.why}). Try --alive-arg, a longer --timeout, or --test.` };
  }
  if (checker.asRead(compilation.input) !== compilation.input) {
    session.notes.add('noalias, nofree and !tbaa were removed for Alive2, which can make a correct change look wrong.');
  }

  const verdictSeconds = (performance.now() - started) / 1000;
  // Trials are much like the first check, and a few hard ones must not use up the user's time.
  const trialSeconds = Math.min(seconds, Math.max(1, 2 * verdictSeconds));
  const memo = memoByText<Verdict>();
  const wrong = (error: string): Verdict => ({ outcome: 'fail', summary: `${checker.name}: ${error}.` });
  void memo([output, compilation.input], async () => wrong(found.error));
  if (untouched)
    void memo([untouched, compilation.input], async () => ({ outcome: 'pass', summary: 'The IR is unchanged.' }));

  const verdictOn = (current: Compilation, output: string, input = current.input) =>
    memo([output, input], async () => {
      const checked = await checker.check(input, output, trialSeconds);
      if (checked.result === 'wrong') return wrong(checked.error);
      if (checked.result === 'correct')
        return { outcome: 'pass', summary: `${checker.name} finds the result correct.` };
      return { outcome: 'other', summary: `alive-tv gave no verdict (${checked.why}).` };
    });
  const failure = {
    kind: 'miscompilation' as const,
    signature: 'wrong IR',
    summary: `${checker.name}${found.function ? `, on @${found.function}` : ''}: ${found.error}.`,
    stack: [],
    counterexample: excerpt(found.counterexample),
  };
  return { judge: outputJudge({ kind: 'refinement', failure, verdictSeconds }, verdictOn) };
}
