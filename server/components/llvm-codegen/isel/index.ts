// Looks inside llc's guilty pass: for the phase, the node or instruction, and the code that made it.
import type { Judge } from '../../../analysis/judges/judge';
import { firstFailing } from '../../../analysis/search/first-failing';
import { neverRan, unfinished } from '../../../analysis/stages/unfinished';
import type { StepDiff } from '../../../base/protocol/results';
import { skippingFlag } from '../../llvm/counters';
import type { LlcStage } from '../stage';
import {
  blamingMaker,
  combineAt,
  combinesIn,
  instructionInHand,
  nodeInHand,
  rejectedInstruction,
  unselectableNode,
  type Culprit,
} from './culprit';
import { phases, type Phase } from './phases';
import { Trace, tracing } from './trace';

export interface Inside {
  trace: Trace;
  culprit?: Culprit;
  /** Where the guilty pass is SelectionDAG's selector. */
  guiltyPhase?: Phase;
  shownIn?: Phase;
}

/** Undefined where llc has no probe that marks, or no debug output, or prints too much. */
export async function traceOf(stage: LlcStage): Promise<Trace | undefined> {
  if (!stage.setup.canTrace) return undefined;
  const compiled = await stage.compile(tracing);
  return compiled.process.stopped ? undefined : new Trace(compiled);
}

export async function lookInside(stage: LlcStage, isInSelector: boolean, judge: Judge): Promise<Inside | undefined> {
  const trace = judge.waitsForLimit ? undefined : await traceOf(stage);
  if (!trace) return undefined;
  const rejected = judge.crash && rejectedInstruction(trace);
  if (!isInSelector)
    return { trace, culprit: rejected ?? (judge.crash && blamingMaker(instructionInHand(trace), judge.crash)) };
  if (rejected) return { trace, culprit: rejected, guiltyPhase: rejected.made?.phase };
  const culprit = judge.crash
    ? (unselectableNode(trace) ?? blamingMaker(nodeInHand(trace) ?? instructionInHand(trace), judge.crash))
    : await wrongCombine(stage, trace, judge);
  const shownIn = (culprit?.shownAt ?? (judge.crash && trace.events.at(-1)))?.phase;
  return { trace, culprit, shownIn, guiltyPhase: (culprit?.isWrong && culprit.made?.phase) || shownIn };
}

/** Undefined where the code is wrong whichever combines run. */
async function wrongCombine(stage: LlcStage, trace: Trace, judge: Judge): Promise<Culprit | undefined> {
  const outcomeAfter = async (count: number) =>
    (await judge.trial(stage, { eventLimit: { counter: 'dagcombine', count } })).outcome;
  const visits = combinesIn(trace).length;
  if (!visits) return undefined;
  if ((await outcomeAfter(0)) === 'fail') return neededCombine(stage, trace, judge);
  const count = await firstFailing(visits, async (count) => (await outcomeAfter(count)) === 'fail');
  return (await outcomeAfter(count - 1)) === 'pass' ? combineAt(trace, count - 1) : undefined;
}

const mostSkipped = 24;

/** Selection may rely on a combine, so code can be wrong without any for another reason. One alone is left out then. */
async function neededCombine(stage: LlcStage, trace: Trace, judge: Judge): Promise<Culprit | undefined> {
  const changing = combinesIn(trace).flatMap((visit, place) =>
    /^\n( \.\.\. into|\nReplacing)/.test(trace.text.slice(visit.index + visit[0].length)) ? place : [],
  );
  for (const place of changing.slice(0, mostSkipped)) {
    const { outcome } = await judge.trial(stage, { extraArgs: [skippingFlag('dagcombine', place)] });
    if (outcome === 'pass') return combineAt(trace, place);
  }
  return undefined;
}

/** The DAG of each block before and after a phase. One that did not run, or changed nothing, leaves it as it was. */
export function dagsAround(phase: Phase, trace: Trace | undefined): StepDiff {
  const order: string[] = ['build', ...Object.keys(phases)];
  const upTo = (last: number) => {
    const dumps = trace?.dumps.filter((dump) => order.indexOf(dump.phase) <= last) ?? [];
    return [...new Map(dumps.map(({ dag, text }) => [dag, text])).values()].join('\n');
  };
  const [before, after] = [upTo(order.indexOf(phase) - 1), upTo(order.indexOf(phase))];
  if (!trace || !before) return neverRan('.txt');
  const isUnfinished =
    trace.process.exitCode !== 0 && order.indexOf(trace.events.at(-1)!.phase) <= order.indexOf(phase);
  return { before, ...(isUnfinished ? unfinished(trace.process) : { after }), extension: '.txt' };
}
