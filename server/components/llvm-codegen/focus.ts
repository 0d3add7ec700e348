// Finds the guilty pass of llc.
import type { Judge } from '../../analysis/judges/judge';
import { firstFailing } from '../../analysis/search/first-failing';
import type { Focus, Pruned } from '../../analysis/search/focus';
import { passRunCounter } from '../llvm/counters';
import { runningPass } from '../llvm/crash';
import { passBeforeVerifier } from '../llvm/mir';
import type { LlcStage } from './stage';
import { isCalled, isInstructionSelection } from './steps';

export async function focusInLlc(stage: LlcStage, { kept, causal }: Pruned, judge: Judge): Promise<Focus> {
  const remaining = stage.steps.filter(({ id, required }) => required || kept.includes(id));
  const blamed = await blamedPass(stage.narrowed(remaining), judge);
  const guilty =
    remaining.find((step) => isCalled(step, blamed) && !/verif/.test(step.name)) ??
    remaining.findLast(({ id }) => causal.includes(id)) ??
    remaining.find(isInstructionSelection);
  return {
    guilty: guilty ? [guilty.id] : [],
    firstShownAt: guilty?.id,
    stage: stage.narrowed(remaining),
    judge,
  };
}

/** The pass that crashes, or the first whose optimisations bring the failure. */
async function blamedPass(stage: LlcStage, judge: Judge): Promise<string | undefined> {
  if (judge.crash) {
    const { stderr } = (await stage.compile({})).process;
    return passBeforeVerifier(stderr) ?? runningPass(stderr);
  }
  const fails = async (count: number) =>
    (await judge.trial(stage, { eventLimit: { counter: passRunCounter, count } })).outcome === 'fail';
  const runs = await stage.passRuns();
  return runs.length === 0 || (await fails(0)) ? undefined : runs[(await firstFailing(runs.length, fails)) - 1];
}
