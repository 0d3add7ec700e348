// Matches a report's steps with those that the toolchain runs now.
import type { Chain } from '../../analysis/stages/types';
import type { Step } from '../../base/protocol/report';

export interface MatchedSteps {
  chain: Chain;
  /** The report's steps by their ids there, each with its id in the chain. */
  stored: Map<number, Step>;
  /** The chain's steps, but for those that the report pruned. */
  kept: number[];
}

/** Undefined where the chain runs other steps. A pass of `llc` that the report does not list always ran. */
export function matchSteps(steps: readonly Step[], chain: Chain): MatchedSteps | undefined {
  const stored = new Map<number, Step>();
  const kept: number[] = [];
  for (const { id, name, nesting } of chain.whole.steps) {
    const next = steps[stored.size];
    const step = next?.name === name ? next : undefined;
    if (step) stored.set(step.id, { ...step, id });
    else if (nesting[0] !== 'codegen') return undefined;
    if (step?.role !== 'pruned') kept.push(id);
  }
  return stored.size === steps.length ? { chain, stored, kept } : undefined;
}
