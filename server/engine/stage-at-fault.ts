import { LlcStage } from '../compilers/llvm/llc-stage';
import type { Stage } from '../compilers/types';
import type { Judge } from '../judges/judge';
import type { Session } from '../session';
import type { Reproduction } from './attempt';

/** The first stage of the chain whose output has the failure, on the input that the stages before it give. */
export async function stageAtFault({ chain, judge, compiled }: Reproduction, session: Session): Promise<Stage> {
  let stage = chain.first;
  for (const next of chain.later.slice(0, compiled.lastStage)) {
    const trial = await judge.trial(stage, {});
    if (trial.compiled.output === undefined) return stage;
    const last = chain.later[compiled.lastStage! - 1]!.on(trial.compiled.output);
    if (trial.outcome === 'fail' && !(await passesUntransformed(last, judge))) return stage;
    stage = next.on(trial.compiled.output);
  }
  if (stage instanceof LlcStage && !(chain.first instanceof LlcStage)) {
    session.notes.add('The optimised IR is sound, so the fault lies in code generation.');
  }
  return stage;
}

/** IR is blamed only if it is wrong however it is translated, lest passes be blamed for what they merely expose. */
export async function passesUntransformed(stage: Stage, judge: Judge): Promise<boolean> {
  const plainest = stage instanceof LlcStage && (await stage.withoutCombining());
  return !!plainest && (await judge.trial(plainest, {})).outcome === 'pass';
}
