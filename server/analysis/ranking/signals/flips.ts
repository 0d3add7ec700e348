// Ranking signals from flips, which are runs with one branch of the compiler inverted.
import type { Observations, ObservedFlip } from '../observations';
import { groupBy } from '../types';
import { bestInFunction, nearMarks, valuesOf, type Mark, type Signal } from './signal';
import { spectrum } from './spectra';

const reasons: Mark['reasons'] = [
  'the failure disappears when this branch is inverted',
  'the failure disappears on inverting the branch',
];

const halfwayLines = 5;

const passes = ({ outcome }: ObservedFlip) => outcome === 'pass';

function nearPassingFlips(observations: Observations, strengthOf: (flip: ObservedFlip) => number) {
  const marks = observations.flips!.filter(passes).map((flip) => {
    const { branchLine: line } = observations.locations[flip.block]!;
    return { block: flip.block, line, strength: strengthOf(flip), reasons };
  });
  return nearMarks(observations, marks, halfwayLines);
}

/**
 * A missing check is often a few lines from a branch that, inverted, keeps the compiler away from the fault. A branch
 * that can go either way with the same failure is cleared. A flip that is close to the fix also leaves the pass's other
 * tests as they were, and counts up to twice as much as one that does not.
 */
export const passingFlips: Signal = (observations) => {
  const { flips } = observations;
  if (!flips) return undefined;
  const shareUnchanged = ({ tests }: ObservedFlip) => (tests ? 1 - tests.changed / (tests.tried || 1) : 0);
  const near = nearPassingFlips(observations, (flip) => (1 + shareUnchanged(flip)) / 2);
  const values = near.values.slice();
  for (const { block, outcome } of flips) if (outcome === 'fail') values[block]! -= 0.5;
  return { values, reason: near.reason };
};

/** A passing flip that leaves the rest of the run as it was is more like a fix than one that turns the pass off. */
export const minimalFlips: Signal = (observations) => {
  const { flips, counts, layers } = observations;
  if (!flips) return undefined;
  const inPasses = Array.from(counts.keys()).filter((block) => layers[block]! > 0);
  const shareKept = ({ ran }: ObservedFlip) =>
    ran ? inPasses.reduce((sum, block) => sum + ran[block]!, 0) / inPasses.length : 0;
  return { values: nearPassingFlips(observations, (flip) => shareKept(flip) ** 8).values };
};

/** Most crashes are fixed by giving up in time. A passing flip that merely leads to another result is mostly luck. */
export const accidentalFlips: Signal = (observations) => {
  if (!observations.flips || observations.kind === 'miscompilation') return undefined;
  return { values: nearPassingFlips(observations, ({ stillOptimises }) => Number(stillOptimises === true)).values };
};

/**
 * Most branches of the faulty function matter to the failure. One whose branches can mostly go either way only runs
 * near the fault, even if the failure disappears when a few of them are inverted.
 */
export const flipPassOdds: Signal = ({ flips, locations, counts }) => {
  if (!flips) return undefined;
  const byFunction = groupBy(flips, ({ block }) => locations[block]!.function);
  const logOdds = (inside: ObservedFlip[]) =>
    Math.log((inside.filter(passes).length + 1) / (inside.filter(({ outcome }) => outcome === 'fail').length / 2 + 1));
  const values = new Map([...byFunction].map(([owner, inside]) => [owner, logOdds(inside)]));
  return { values: valuesOf(counts.length, (block) => values.get(locations[block]!.function) ?? 0) };
};

/** Flipped compilers pass or fail on the very same input. The faulty function has code that only the failing ones run. */
export const flippedRuns: Signal = (observations) => {
  const { flips } = observations;
  if (!flips) return undefined;
  const runs = flips.flatMap(({ outcome, ran }) => (ran ? [{ fails: outcome === 'fail', ran }] : []));
  const { values, reason } = spectrum(observations, runs, 'runs with an inverted branch');
  return { values: bestInFunction(observations, values), reason };
};
