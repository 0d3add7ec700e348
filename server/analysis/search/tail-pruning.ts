// Finds the causal steps by CompSCAN's tail step pruning.
import type { Outcome } from '../../base/protocol/report';
import { StepSearch, without, type SearchOptions, type SearchResult, type TrySteps } from './step-search';

type Part = readonly number[];

/** The sequence that still fails, and its parts that are not judged yet, last first. */
interface Position {
  kept: readonly number[];
  parts: readonly Part[];
  /** The next parts together are known to hold a step that is needed. */
  justSplit?: boolean;
}

// Each guess is right about two times in three, so a longer chain of them is waste.
const mostTrialsAtOnce = 4;

/** CompSCAN's tail step pruning: halve from the end, so that nothing needless follows a step when it is judged. */
export async function pruneFromTail(
  steps: readonly number[],
  trySteps: TrySteps,
  options: SearchOptions = {},
): Promise<SearchResult> {
  const search = new StepSearch(steps, options);
  const plan = options.idle?.length ? byActiveStep(new Set(options.idle)) : byHalves;
  const after = ({ kept, parts: [part = [], ...rest] }: Position, outcome: Outcome): Position => {
    if (outcome === 'fail') return { kept: without(kept, part), parts: rest };
    return part.length > 1 ? { kept, parts: [...plan.split(part), ...rest], justSplit: true } : { kept, parts: rest };
  };

  const trials = new Map<string, { pending: Promise<Outcome>; outcome?: Outcome }>();
  const trialAt = ({ kept, parts }: Position) => {
    const sequence = without(kept, parts[0]!);
    const key = sequence.join();
    if (!trials.has(key)) {
      const pending = trySteps(sequence);
      trials.set(key, { pending });
      // An error counts only if the search comes to need the trial.
      pending.then((outcome) => trials.set(key, { pending, outcome })).catch(() => {});
    }
    return trials.get(key)!;
  };
  const startLikelyTrials = (from: Position) => {
    let room = Math.min(options.jobs ?? 1, mostTrialsAtOnce);
    for (let at = from; room > 0 && at.parts.length > 0;) {
      const { outcome } = trialAt(at);
      if (!outcome) room--;
      at = after(at, outcome ?? plan.guess(at));
    }
  };

  try {
    for (let at: Position = { kept: steps, parts: plan.split(steps) }; at.parts.length > 0;) {
      startLikelyTrials(at);
      const outcome = await trialAt(at).pending;
      if (outcome === 'fail' || at.parts[0]!.length === 1) search.decide(at.parts[0]!, outcome);
      at = after(at, outcome);
    }
  } finally {
    await Promise.allSettled([...trials.values()].map(({ pending }) => pending));
  }
  return search.result();
}

interface Plan {
  /** Into smaller parts, last first. */
  split(part: Part): Part[];
  /** The likelier outcome without the next part. */
  guess(position: Position): Outcome;
}

// Between the causal steps of a whole pipeline.
const usualGap = 8;

const byHalves: Plan = {
  split: (part) => [part.slice(part.length >> 1), part.slice(0, part.length >> 1)].filter(({ length }) => length > 0),
  guess: ({ parts, justSplit }) => (parts[0]!.length <= (justSplit ? 1 : usualGap) ? 'fail' : 'pass'),
};

/**
 * A quarter of the steps that change the code are causal, which is too many for halving to pay. So each is tried in
 * turn, together with the idle steps that follow it. Those are still judged, as one may fill a cache that matters.
 */
function byActiveStep(idle: ReadonlySet<number>): Plan {
  return {
    split(part) {
      const starts = [...part.keys()].filter((index) => index === 0 || !idle.has(part[index]!));
      if (starts.length > 1) return starts.map((start, index) => part.slice(start, starts[index + 1])).reverse();
      return idle.has(part[0]!) || part.length === 1 ? byHalves.split(part) : [part.slice(1), part.slice(0, 1)];
    },
    guess: () => 'fail',
  };
}
