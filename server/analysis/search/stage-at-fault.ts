// Finds the stage of a chain whose output first has the failure.
import { diagnostic, type Diagnostic } from '../../base/diagnostics';
import type { Judge } from '../judges/judge';
import { checkOptimisedProgram } from '../judges/refinement/programs';
import type { Reproduction } from '../reproduce/attempt';
import type { LinkedWith, Stage } from '../stages/types';

/**
 * The first stage of the chain whose output has the failure, on the input that the stages before it give. Where only
 * interpreting that output shows the fault, it comes with another judge.
 */
export async function stageAtFault({
  chain,
  judge,
  compiled,
  session,
}: Reproduction): Promise<{ stage: Stage; judge: Judge; note?: Diagnostic }> {
  let stage = chain.first;
  let doubt: string | undefined;
  let isInterpreted = false;
  for (const next of chain.later.slice(0, compiled.lastStage)) {
    const trial = await judge.trial(stage, {});
    const { output } = trial.compiled;
    if (output === undefined) return { stage, judge };
    const last = chain.later[compiled.lastStage! - 1]!.on(output);
    if (trial.outcome === 'fail' && !(await passesUntransformed(last, judge))) return { stage, judge };
    if (judge.runsProgram && stage.refinable) {
      const checked = await checkOptimisedProgram(stage, output, session);
      if ('judge' in checked) {
        return {
          stage,
          judge: checked.judge,
          note: diagnostic('codegen-only-exposes', { summary: checked.judge.failure.summary }),
        };
      }
      if ('doubt' in checked) doubt ??= checked.doubt;
      else isInterpreted = true;
    }
    stage = next.on(output);
  }
  if (!stage.generatesCode || chain.first.generatesCode) return { stage, judge };
  if (!judge.judgesOutput) return { stage, judge, note: diagnostic('fails-in-codegen') };
  return {
    stage,
    judge,
    note:
      judge.confirms || (isInterpreted && !doubt)
        ? diagnostic('wrong-in-codegen')
        : diagnostic('likely-in-codegen', { doubt }),
  };
}

/** IR is blamed only if it is wrong however it is translated, lest passes be blamed for what they merely expose. */
export async function passesUntransformed(stage: Stage, judge: Judge, linkedWith?: LinkedWith): Promise<boolean> {
  const plainest = await stage.plainest?.(linkedWith);
  return !!plainest && (await judge.trial(plainest, {})).outcome === 'pass';
}
