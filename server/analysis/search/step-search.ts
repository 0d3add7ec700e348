// Holds the state that all searches for causal steps share.
import type { Outcome } from '../../base/protocol/report';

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
  /** With more than one, the likely next trials start early. The result is the same. */
  jobs?: number;
  /** Steps that changed nothing in the failing compile. They shape the parts that are tried, and decide nothing. */
  idle?: readonly number[];
}

export function without(sequence: readonly number[], steps: readonly number[]): number[] {
  const removed = new Set(steps);
  return sequence.filter((step) => !removed.has(step));
}

/** The state of a search: steps go when the failure survives their removal. */
export class StepSearch {
  private readonly causal: SearchResult['causal'] = [];

  constructor(
    private kept: readonly number[],
    private readonly options: SearchOptions,
  ) {}

  without(steps: readonly number[]): number[] {
    return without(this.kept, steps);
  }

  decide(steps: readonly number[], outcome: Outcome, remove = outcome === 'fail'): void {
    this.options.onDecision?.({ steps, outcome, sequence: this.kept });
    if (outcome === 'pass') this.causal.push({ step: steps[0]!, sequence: this.kept });
    if (remove) this.kept = this.without(steps);
  }

  result(): SearchResult {
    const position = (step: number) => this.kept.indexOf(step);
    return { kept: [...this.kept], causal: this.causal.toSorted((a, b) => position(a.step) - position(b.step)) };
  }
}
