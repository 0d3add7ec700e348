// Searches for an input on which one module does not refine another.
import type { WrongRun } from '../../base/protocol/wrong-run';
import { Random } from '../../base/random';
import { describe } from './explain';
import type { Rules } from './machine/rules';
import { guarded, invalidIr } from './machine/stop';
import type { Scope } from './search/entries';
import type { Input } from './search/inputs';
import { isWrong, pairsOf, type Attempt, type Pair } from './search/pair';
import { candidatesFor, search } from './search/search';
import { shrink } from './search/shrink';

/** The input of a counterexample, which may show other versions of its function wrong too. */
export interface KnownInput {
  function: string;
  input: Input;
  steps: number;
}

export interface SearchOptions {
  seed?: number;
  /** Tried first. */
  known?: KnownInput[];
  /** In steps of the interpreter, about one for each instruction. */
  budget?: number;
  scope?: Scope;
  rules?: Rules;
  /** Where many functions share the budget and nothing shows, search each again for longer. */
  insists?: boolean;
}

export type Finding =
  /** `steps` is what the search spent on that function. `explain` runs the input again, to keep the values. */
  | {
      result: 'wrong';
      known: KnownInput;
      steps: number;
      explain(shrinks?: boolean): { run: WrongRun; known: KnownInput };
    }
  /** This is no proof. With no inputs, no function's code changed. */
  | { result: 'nothing found'; inputs: number }
  | { result: 'no verdict'; why: string };

export const fullBudget = 600_000;
const shrinkingBudget = 100_000;
const leastShare = 4000;
const secondSearch = { mostShare: 100_000, budget: 12_000_000 };

/** Looks for an input on which `after` does what `before` does not allow. The same arguments give the same answer. */
export function findCounterexample(before: string, after: string, options: SearchOptions = {}): Finding {
  const { seed = 1, known = [], budget = fullBudget } = options;
  const { pairs, gaps } = pairsOf(before, after, options.scope, options.rules);

  const cleared = new Set<Pair>();
  for (const { function: name, input, steps } of known) {
    const pair = pairs.find(({ entry }) => entry.before.name === name);
    const attempt = pair && guarded(() => pair.attempt(input, candidatesFor(pair, new Random(seed)).supply(0), steps));
    if (attempt && isWrong(attempt)) return wrong(pair, attempt, 0);
    if (attempt?.outcome === 'same' && !attempt.gap) cleared.add(pair!);
  }
  const share = Math.max(leastShare, budget / Math.max(1, pairs.length / 2));
  const longer = Math.min(secondSearch.mostShare, secondSearch.budget / pairs.length);
  let inputs = 0;
  for (const steps of options.insists && longer > share ? [share, longer] : [share]) {
    inputs = 0;
    for (const pair of pairs) {
      const found = guarded(() => search(pair, steps, seed)) ?? { compared: 0, steps: 0, gap: invalidIr };
      if (found.wrong) return wrong(pair, found.wrong, found.steps);
      inputs += found.compared;
      if (found.gap) gaps.push(found.gap);
    }
  }
  // Once the input that showed the failure runs correctly, a gap elsewhere does not bring that failure back.
  return gaps.length > 0 && cleared.size === 0
    ? { result: 'no verdict', why: gaps[0]! }
    : { result: 'nothing found', inputs };
}

function wrong(pair: Pair, found: Attempt, steps: number): Finding {
  const knownFrom = ({ input, source }: Attempt) => ({
    function: pair.entry.before.name,
    input,
    steps: source.options.steps,
  });
  const explain = (shrinks = true) => {
    const smallest = shrinks ? shrink(pair, found, shrinkingBudget) : found;
    return { run: describe(pair, smallest), known: knownFrom(smallest) };
  };
  return { result: 'wrong', known: knownFrom(found), steps, explain };
}
