import type { SourceFunction } from '../../coverage/types';
import { nearMarks, valuesOf, type Mark, type Signal } from './signal';
import { spectrum } from './spectra';

const reasons: Mark['reasons'] = ['flipping this branch removes the failure', 'a flip removes the failure'];

const halfwayLines = 5;

/**
 * A missing check is often a few lines from a branch that, inverted, keeps the compiler away from the fault. A branch
 * that can go either way with the same failure is cleared.
 */
export const curingFlips: Signal = (observations) => {
  const { flips } = observations;
  if (!flips) return undefined;
  const cures = flips.flatMap(({ block, outcome }) => (outcome === 'pass' ? [{ block, strength: 1, reasons }] : []));
  const near = nearMarks(observations, cures, halfwayLines);
  const values = near.values.slice();
  for (const { block, outcome } of flips) if (outcome === 'fail') values[block]!--;
  return { values, reason: near.reason };
};

/** Flipped compilers pass or fail on the very same input. The faulty function has code that only the failing ones run. */
export const flippedRuns: Signal = (observations) => {
  const { flips, locations } = observations;
  if (!flips) return undefined;
  const runs = flips.flatMap(({ outcome, ran }) => (ran ? [{ fails: outcome === 'fail', ran }] : []));
  const { values, reason } = spectrum(observations, runs, 'runs with a flipped branch');
  const best = new Map<SourceFunction, number>();
  for (let block = 0; block < values.length; block++) {
    const owner = locations[block]!.function;
    best.set(owner, Math.max(best.get(owner) ?? 0, values[block]!));
  }
  return { values: valuesOf(values.length, (block) => best.get(locations[block]!.function)!), reason };
};
