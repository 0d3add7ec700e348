import { LlcStage } from '../../components/llvm-codegen/stage';
import type { Stage } from '../stages/types';
import type { Judge } from '../judges/judge';
import { checkOptimisedProgram } from '../judges/refinement/programs';
import type { Session } from '../session';
import type { Reproduction } from '../reproduce/attempt';

/**
 * The first stage of the chain whose output has the failure, on the input that the stages before it give. Where only
 * interpreting that output shows the fault, it comes with another judge.
 */
export async function stageAtFault(
  { chain, judge, compiled }: Reproduction,
  session: Session,
): Promise<{ stage: Stage; judge: Judge }> {
  let stage = chain.first;
  let doubt: string | undefined;
  let isInterpreted = false;
  for (const next of chain.later.slice(0, compiled.lastStage)) {
    const trial = await judge.trial(stage, {});
    const { output } = trial.compiled;
    if (output === undefined) return { stage, judge };
    const last = chain.later[compiled.lastStage! - 1]!.on(output);
    if (trial.outcome === 'fail' && !(await passesUntransformed(last, judge))) return { stage, judge };
    if (judge.kind === 'program' && stage.refinable) {
      const checked = await checkOptimisedProgram(stage, output, session);
      if ('judge' in checked) {
        session.notes.add(
          `Code generation only exposes the fault. After optimisation, ${checked.judge.failure.summary}`,
        );
        return { stage, judge: checked.judge };
      }
      if ('doubt' in checked) doubt ??= checked.doubt;
      else isInterpreted = true;
    }
    stage = next.on(output);
  }
  if (stage instanceof LlcStage && !(chain.first instanceof LlcStage))
    session.notes.add(whyCodeGeneration(judge, isInterpreted, doubt));
  return { stage, judge };
}

function whyCodeGeneration({ failure }: Judge, isInterpreted: boolean, doubt: string | undefined): string {
  if (failure.kind !== 'miscompilation') return 'The optimiser finishes, and the failure comes in code generation.';
  if (isInterpreted && !doubt) {
    return 'Interpreted, the optimised IR is defined on this run and does what its input does, so the fault lies in code generation.';
  }
  const shown = 'The optimised IR does not fail when translated plainly, so code generation was searched.';
  return `${shown} The IR may still be at fault${doubt ? `: ${doubt}` : ''}.`;
}

/** IR is blamed only if it is wrong however it is translated, lest passes be blamed for what they merely expose. */
export async function passesUntransformed(stage: Stage, judge: Judge): Promise<boolean> {
  const plainest = stage instanceof LlcStage && (await stage.withoutCombining());
  return !!plainest && (await judge.trial(plainest, {})).outcome === 'pass';
}
