// Finds an earlier pass on whose wrong code the last causal pass only relies.
import type { Judge } from '../../analysis/judges/judge';
import { measureGimple } from './gimple';
import type { GccStep } from './pipeline';
import type { GccStage } from './stage';

/** An earlier pass that may have made the code wrong, so that the last causal one merely relies on it. */
export interface EarlierPass {
  pass: GccStep;
  /** Both signs point at it. With only one, it cannot be told from the last pass. */
  isClear: boolean;
  why: string;
}

/** `whole` runs every pass, and `pruned` only those that the failure needs. */
export async function findEarlierPass(
  whole: GccStage,
  pruned: GccStage,
  causal: readonly GccStep[],
  judge: Judge,
): Promise<EarlierPass | undefined> {
  const [last, earlier] = [causal.at(-1), causal.slice(0, -1).filter(({ name }) => name.startsWith('tree-'))];
  if (!judge.runsProgram || !last?.name.startsWith('tree-') || earlier.length === 0) return undefined;
  const { runner } = whole.setup.cc1.context.session;
  const isNeeded = async ({ name }: GccStep) => {
    const others = whole.steps.filter((step) => kindOf(step.name) !== kindOf(name)).map(({ id }) => id);
    return (await judge.trial(whole, { steps: others })).outcome !== 'fail';
  };
  const [isLastNeeded, overflowing] = await Promise.all([
    isNeeded(last),
    passAddingOverflow(pruned, last, earlier, judge),
  ]);
  const replaceable = `other passes bring the same failure without ${last.name}`;
  if (overflowing) {
    const why = `${overflowing.name} adds signed arithmetic, and -fwrapv removes the failure`;
    return { pass: overflowing, isClear: !isLastNeeded, why: isLastNeeded ? why : `${why}, while ${replaceable}` };
  }
  if (isLastNeeded) return undefined;
  const needed = await runner.map(earlier, isNeeded);
  const pass = earlier.findLast((_, index) => needed[index]);
  return pass && { pass, isClear: false, why: `${replaceable}, but none does without ${pass.name}` };
}

/** `tree-evrp` and `tree-vrp2` are one pass, as are `tree-thread1` and `tree-threadfull2`. */
const kindOf = (name: string) =>
  name
    .replace(/\d+$/, '')
    .replace(/^tree-e(vrp|thread|sra)$/, 'tree-$1')
    .replace(/full$/, '');

/** The program has no signed overflow of its own, so one that `-fwrapv` makes harmless was brought in by a pass. */
async function passAddingOverflow(stage: GccStage, last: GccStep, earlier: GccStep[], judge: Judge) {
  if ((await judge.trial(stage, { extraArgs: ['-fwrapv'] })).outcome !== 'pass') return undefined;
  const steps = stage.steps.map(({ id }) => id);
  const addsArithmetic = async ({ id }: GccStep) => {
    const diff = await stage.stepDiff(id, steps);
    const [before, after] = [measureGimple(diff.before), measureGimple(diff.after)];
    // A pass that copies blocks copies their arithmetic too.
    return after.signedOperations * before.blocks > before.signedOperations * Math.max(after.blocks, before.blocks);
  };
  if (await addsArithmetic(last)) return undefined;
  for (const pass of earlier.toReversed()) if (await addsArithmetic(pass)) return pass;
  return undefined;
}
