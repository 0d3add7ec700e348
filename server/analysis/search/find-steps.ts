// Finds the stage at fault, its causal steps and the guilty one.
import type { Diagnostic } from '../../base/diagnostics';
import type { RankerName } from '../../base/protocol/operations';
import { Random } from '../../base/random';
import type { Verdict } from '../judges/judge';
import type { Reproduction } from '../reproduce/attempt';
import { runControl } from '../rule-out/control';
import type { Focus } from './focus';
import { narrowProgram } from './narrow-program';
import { pruneAtRandom, testEachStep } from './paper-variants';
import { partAtFault } from './part-at-fault';
import { stageAtFault } from './stage-at-fault';
import { without, type Decision, type SearchOptions, type SearchResult } from './step-search';
import { StepTrials } from './step-trials';
import { pruneFromTail } from './tail-pruning';
import { uninstrumentedStage } from './uninstrumented';

export interface FoundSteps {
  /** On the stage at fault. */
  trials: StepTrials;
  search: SearchResult;
  focus: Focus;
  /** With those of the reproduction. */
  diagnostics: Diagnostic[];
}

export interface StepListener {
  /** The search covers only these steps. */
  onStage?(trials: StepTrials): void;
  onDecision?(decision: Decision, verdict: Verdict | undefined): void;
}

interface StepOptions extends StepListener {
  ranker?: RankerName;
  seed?: number;
  /** Does not narrow a wrong program to some of its functions. */
  keepsProgram?: boolean;
}

export async function findSteps(
  reproduction: Reproduction,
  { ranker = 'default', seed = 0, keepsProgram, ...listener }: StepOptions = {},
): Promise<FoundSteps> {
  const { session } = reproduction;
  const stage = 'Finding the causal steps';
  session.host.progress({ stage });
  const { apart, ...file } = await partAtFault(reproduction);
  // The paper's rankers take the input as it is.
  const part = ranker === 'default' && !keepsProgram ? await narrowProgram(file) : file;
  const { stage: whole, judge: ofWhole, note } = await stageAtFault(part);
  const atFault = (ranker === 'default' && !ofWhole.needsWholeInput && (await whole.narrow?.(ofWhole))) || whole;
  const judge = ofWhole.forPart?.(atFault === whole ? 1 : atFault.input.length / whole.input.length) ?? ofWhole;
  const trials = new StepTrials(atFault, judge, ranker !== 'default');
  listener.onStage?.(trials);
  if (apart) listener.onDecision?.({ ...apart, sequence: [] }, apart);

  // The paper's rankers search as it says.
  const idle =
    ranker === 'default'
      ? await atFault.idleSteps?.(async (traced) => (await (judge.hasty ?? judge).trial(traced, {})).compiled)
      : [];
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
  const uninstrumented = ranker === 'default' ? await uninstrumentedStage(atFault, judge) : undefined;
  const hasty = ranker === 'default' && trials.optional.length > 1 ? judge.hasty : undefined;
  const quick =
    (uninstrumented ?? hasty) && (await searchWith(new StepTrials(uninstrumented ?? atFault, hasty ?? judge)));
  const search = quick && (await trials.trySteps(quick.kept)) === 'fail' ? quick : await searchWith(trials);

  session.host.progress({ stage: 'Finding the guilty step' });
  // noDel deletes nothing, and the guilty step is sought among few.
  const { kept, causal } = ranker === 'nodel' ? await pruneFromTail(trials.optional, trials.trySteps) : search;
  const pruned = { kept, causal: causal.map(({ step }) => step) };
  const last = pruned.causal.at(-1) ?? atFault.steps.at(-1)?.id;
  const focus = (await atFault.focus?.(pruned, judge)) ?? {
    guilty: [last!],
    firstShownAt: last,
    stage: atFault,
    judge,
  };
  const isCaused = causal.length > 0 || focus.finer?.some(({ outcome }) => outcome === 'pass');
  const doubts = isCaused ? [] : await runControl({ ...reproduction, judge }, atFault);
  const diagnostics = [part.diagnostics, note, atFault.limitation, focus.note, focus.judge.diagnostics, doubts];
  return { trials, search, focus, diagnostics: diagnostics.flatMap((it) => it ?? []) };
}

export function searchFor(ranker: RankerName, trials: StepTrials, seed: number, options: SearchOptions = {}) {
  const { optional, trySteps } = trials;
  if (ranker === 'nodel') return testEachStep(optional, trySteps, options);
  if (ranker === 'rand') return pruneAtRandom(optional, trySteps, new Random(seed), options);
  return pruneFromTail(optional, trySteps, options);
}
