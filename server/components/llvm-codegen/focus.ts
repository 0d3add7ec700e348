// Finds the guilty pass of llc.
import type { Judge } from '../../analysis/judges/judge';
import { detectWrongMachineCode } from '../../analysis/judges/machine-code';
import { firstFailing } from '../../analysis/search/first-failing';
import type { Focus, Pruned } from '../../analysis/search/focus';
import { passRunCounter } from '../llvm/counters';
import { runningPass } from '../llvm/crash';
import { passBeforeVerifier } from '../llvm/mir';
import { decidingFrames } from './explain';
import { type Inside, lookInside } from './isel';
import { isDagSelection, type Phase } from './isel/phases';
import { tracing } from './isel/trace';
import type { LlcStage } from './stage';
import { isCalled, isInstructionSelection } from './steps';

export type LlcFocus = Focus & { inside?: Inside };

export async function focusInLlc(whole: LlcStage, { kept, causal }: Pruned, given: Judge): Promise<LlcFocus> {
  const remaining = whole.steps.filter(({ id, required }) => required || kept.includes(id));
  const stage = whole.narrowed(remaining);
  const judge = (given.runsProgram && (await judgeOfFunctions(stage))) || given;
  const blamed = await blamedPass(stage, judge);
  const pass =
    remaining.find((step) => isCalled(step, blamed) && !/verif/.test(step.name)) ??
    remaining.findLast(({ id }) => causal.includes(id)) ??
    remaining.find(isInstructionSelection);
  if (!pass) return { guilty: [], stage, judge };

  const inside = await lookInside(stage, isDagSelection(pass), judge);
  const stepOf = (phase?: Phase) => ((phase && remaining.find((step) => step.phase === phase)) || pass).id;
  const guilty = stepOf(inside?.guiltyPhase);
  const made = inside?.culprit?.isWrong ? inside.culprit.made : undefined;
  const at = made ?? inside?.culprit?.shownAt;
  const origin = made && {
    frames: decidingFrames(made.frames),
    upToIt: { ...tracing, probe: { ...tracing.probe, blockLimit: made.time } },
  };
  return {
    guilty: [guilty],
    firstShownAt: inside?.shownIn ? stepOf(inside.shownIn) : guilty,
    stage,
    judge,
    inside,
    origin,
    stepRuns:
      inside && at && guilty !== pass.id
        ? () => runsOfPhase(guilty, inside.trace.timesOf(at), stage, !!inside.culprit?.isUnselectable)
        : undefined,
  };
}

/** It says which operations are legal, and so what reaches the selector. */
const legalityTables = /^(\w+TargetLowering)::\1$/;

/** A phase cannot be left out, so its code is told by when it runs. */
async function runsOfPhase(
  step: number,
  { from, to }: { from: number; to?: number },
  stage: LlcStage,
  withTables: boolean,
) {
  const { coverage } = await stage.compile({ ...tracing, probe: { ...tracing.probe, coverage: true, blockLimit: to } });
  if (!coverage?.timing) return [];
  const isTable = (block: number) =>
    withTables && legalityTables.test(stage.probe!.map.locate(block)?.function.name ?? '');
  const blocks = coverage.blocks.filter((block, at) => coverage.timing!.last[at]! >= from || isTable(block));
  return [{ step, blocks, sharesFiles: true }];
}

/** A function that is wrong for some input is evidence that a program's run cannot give. */
async function judgeOfFunctions(stage: LlcStage): Promise<Judge | undefined> {
  const found = await detectWrongMachineCode(stage, await stage.compile({}), stage.setup.session);
  return found && 'judge' in found ? found.judge : undefined;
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
