import type { Verdict } from '../judges/judge';
import type { RankerName } from '../../base/protocol/operations';
import { pruneAtRandom, testEachStep } from './paper-variants';
import { Random } from '../../base/random';
import { without, type Decision, type SearchOptions, type SearchResult } from './step-search';
import { pruneFromTail } from './tail-pruning';
import { focusOn } from '../../components/focus';
import type { Focus } from './focus';
import { narrowToFunctions } from '../../components/llvm/narrow';
import { partAtFault } from './part-at-fault';
import { quickerTwin } from './uninstrumented';
import type { Reproduction } from '../reproduce/attempt';
import type { Session } from '../session';
import { runControl } from '../rule-out/control';
import { stageAtFault } from './stage-at-fault';
import { StepTrials } from './step-trials';

export interface FoundSteps {
  /** On the stage at fault. */
  trials: StepTrials;
  search: SearchResult;
  focus: Focus;
}

export interface StepListener {
  /** The search covers only these steps. */
  onStage?(trials: StepTrials): void;
  onDecision?(decision: Decision, verdict: Verdict | undefined): void;
}

export async function findSteps(
  reproduction: Reproduction,
  session: Session,
  { ranker = 'default', seed = 0, ...listener }: StepListener & { ranker?: RankerName; seed?: number } = {},
): Promise<FoundSteps> {
  const stage = 'Finding the causal steps';
  session.host.progress({ stage });
  const { apart, ...part } = await partAtFault(reproduction, session);
  const { stage: whole, judge: ofWhole } = await stageAtFault(part, session);
  // The paper's rankers take the input as it is.
  const atFault = ranker === 'default' ? await narrowToFunctions(whole, ofWhole) : whole;
  const judge = ofWhole.forPart?.(atFault === whole ? 1 : atFault.input.length / whole.input.length) ?? ofWhole;
  const trials = new StepTrials(atFault, judge, ranker !== 'default');
  listener.onStage?.(trials);
  if (apart) listener.onDecision?.({ ...apart, sequence: [] }, apart);

  // The paper's rankers search as it says.
  const idle =
    ranker === 'default' ? await atFault.idleSteps?.(async (traced) => (await judge.trial(traced, {})).compiled) : [];
  const searchWith = (tried: StepTrials) => {
    let decided = 0;
    return searchFor(ranker, tried, seed, {
      jobs: session.runner.jobs,
      idle,
      onDecision(decision) {
        decided += decision.steps.length;
        const total = tried.optional.length;
        session.host.progress({ stage, detail: `${decided} of ${total} steps`, fraction: decided / total });
        listener.onDecision?.(decision, tried.known(without(decision.sequence, decision.steps)));
      },
    });
  };
  const twin = ranker === 'default' ? await quickerTwin(atFault, judge) : undefined;
  const quick = twin && (await searchWith(new StepTrials(twin, judge)));
  const search = quick && (await trials.trySteps(quick.kept)) === 'fail' ? quick : await searchWith(trials);

  session.host.progress({ stage: 'Finding the guilty step' });
  // noDel deletes nothing, and the guilty step is sought among few.
  const { kept, causal } = ranker === 'nodel' ? await pruneFromTail(trials.optional, trials.trySteps) : search;
  const focus = await focusOn(atFault, { kept, causal: causal.map(({ step }) => step) }, judge, session);
  const isCaused = causal.length > 0 || focus.finer?.some(({ outcome }) => outcome === 'pass');
  if (!isCaused) await runControl({ ...reproduction, judge }, atFault, session);
  return { trials, search, focus };
}

export function searchFor(ranker: RankerName, trials: StepTrials, seed: number, options: SearchOptions = {}) {
  const { optional, trySteps } = trials;
  if (ranker === 'nodel') return testEachStep(optional, trySteps, options);
  if (ranker === 'rand') return pruneAtRandom(optional, trySteps, new Random(seed), options);
  return pruneFromTail(optional, trySteps, options);
}
