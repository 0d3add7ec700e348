import type { Outcome } from '../protocol/report';
import type { Random } from './random';

/** Compiles with just these steps. */
export type TrySteps = (steps: readonly number[]) => Promise<Outcome>;

/** What became of some steps when they were left out of `sequence`, which fails. */
export interface Decision {
  steps: readonly number[];
  outcome: Outcome;
  sequence: readonly number[];
}

export interface SearchResult {
  /** Still fails. */
  kept: number[];
  /** Those steps without which the compile passed, in order, each with the sequence that showed it. */
  causal: { step: number; sequence: readonly number[] }[];
}

export interface SearchOptions {
  onDecision?(decision: Decision): void;
  /** Start the likely next trial early. `trySteps` should then remember its answers. The result is the same. */
  lookAhead?: boolean;
}

/** The state of a search: steps go when the failure survives their removal. */
class Search {
  private readonly causal: SearchResult['causal'] = [];

  constructor(
    private kept: number[],
    private readonly options: SearchOptions,
  ) {}

  without(steps: readonly number[]): number[] {
    const removed = new Set(steps);
    return this.kept.filter((step) => !removed.has(step));
  }

  decide(steps: readonly number[], outcome: Outcome, remove = outcome === 'fail'): void {
    this.options.onDecision?.({ steps, outcome, sequence: this.kept });
    if (outcome === 'pass') this.causal.push({ step: steps[0]!, sequence: this.kept });
    if (remove) this.kept = this.without(steps);
  }

  result(): SearchResult {
    const position = (step: number) => this.kept.indexOf(step);
    return { kept: this.kept, causal: this.causal.toSorted((a, b) => position(a.step) - position(b.step)) };
  }
}

/** CompSCAN's tail step pruning: halve from the end, so that nothing needless follows a step when it is judged. */
export async function pruneFromTail(
  steps: readonly number[],
  trySteps: TrySteps,
  options: SearchOptions = {},
): Promise<SearchResult> {
  const search = new Search([...steps], options);
  const early: Promise<unknown>[] = [];
  const halves = (part: readonly number[]) => [part.slice(part.length >> 1), part.slice(0, part.length >> 1)];

  async function examine(part: readonly number[], following: readonly number[]): Promise<void> {
    if (part.length === 0) return;
    const pending = trySteps(search.without(part));
    const likelyNext = part.length > 1 ? halves(part)[0]! : following;
    if (options.lookAhead && likelyNext.length > 0) early.push(trySteps(search.without(likelyNext)).catch(() => {}));
    const outcome = await pending;
    if (outcome === 'fail' || part.length === 1) search.decide(part, outcome);
    else await examineHalves(part, following);
  }

  async function examineHalves(part: readonly number[], following: readonly number[]): Promise<void> {
    const [latter, former] = halves(part);
    await examine(latter!, former!);
    await examine(former!, following);
  }

  try {
    await examineHalves(steps, []);
  } finally {
    await Promise.all(early);
  }
  return search.result();
}

/** The paper's noDel variant: each step is left out of the whole sequence, and none is deleted. */
export async function testEachStep(steps: readonly number[], trySteps: TrySteps, options: SearchOptions = {}) {
  const search = new Search([...steps], options);
  const outcomes = await Promise.all(steps.map((step) => trySteps(search.without([step]))));
  steps.forEach((step, index) => search.decide([step], outcomes[index]!, false));
  return search.result();
}

/** The paper's rand variant: steps are judged, and deleted, in random order. */
export async function pruneAtRandom(
  steps: readonly number[],
  trySteps: TrySteps,
  random: Random,
  options: SearchOptions = {},
) {
  const search = new Search([...steps], options);
  for (const step of random.shuffled(steps)) search.decide([step], await trySteps(search.without([step])));
  return search.result();
}
