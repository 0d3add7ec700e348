// Decides whether smaller IR still has the failure.
import { rmSync } from 'node:fs';
import { describeEnd } from '../../base/process/runner';
import { countHazards } from '../../ir/hazards';
import type { Judge } from '../judges/judge';
import { runProgram } from '../judges/program/run';
import { refinementChecker, refinementOf, seesAcrossFunctions } from '../judges/refinement';
import { faultOf, interpreted } from '../judges/refinement/programs';
import type { Session } from '../session';
import type { Stage } from '../stages/types';

/** How the stage's own input fails, or undefined where it does not show the failure. */
export type FailureCheck = (stage: Stage) => Promise<string | undefined>;

export function checkBy(judge: Judge): FailureCheck {
  return async (stage) => {
    const { outcome, summary } = await judge.trial(stage, { input: stage.input });
    return outcome === 'fail' ? summary : undefined;
  };
}

/** Refinement knows what is undefined, so nothing that it calls wrong is the program's own fault. */
export async function refinementJudge(stage: Stage, session: Session): Promise<Judge | undefined> {
  if (!stage.refinable || !stage.steps.length) return undefined;
  // Alive2 takes a change across functions for wrong.
  if (seesAcrossFunctions(stage) && session.options.judge === 'alive2') return undefined;
  const checker = refinementChecker(session, seesAcrossFunctions(stage) ? 'builtin' : undefined);
  const { output } = await stage.compile({});
  if (output === undefined) return undefined;
  const diagnosis = await refinementOf(stage, output, session.timeoutSeconds, session, { checker });
  return 'judge' in diagnosis ? diagnosis.judge : undefined;
}

/**
 * The quickest way to make a program differ from its reference is to make it undefined. So the unoptimised program
 * has to keep doing exactly what it did, and stay defined. Where the interpreter cannot tell, it may at least not lean
 * more on undefined values.
 */
export async function checkByRunning(original: Stage, judge: Judge, session: Session): Promise<FailureCheck> {
  const behaviourOf = async ({ program }: Stage) => {
    const executable = await program?.reference();
    if (!executable) return undefined;
    const result = await runProgram(executable, session, { seconds: session.timeoutSeconds });
    rmSync(executable, { force: true });
    return `${describeEnd(result)}\n${result.stdout.toString('latin1')}`;
  };
  const wanted = await behaviourOf(original);
  const hazards = countHazards(original.input);
  const first = interpreted(original.input, session);
  const staysDefined = (ir: string) =>
    first.result === 'finished'
      ? interpreted(ir, session, 4 * first.steps + 10_000).result === 'finished'
      : countHazards(ir) <= hazards && (faultOf(first) !== undefined || !faultOf(interpreted(ir, session, 100_000)));
  const check = checkBy(judge);
  return async (stage) => {
    if (!stage.program || !staysDefined(stage.input)) return undefined;
    const failure = await check(stage);
    return failure !== undefined && (await behaviourOf(stage)) === wanted ? failure : undefined;
  };
}
