// Estimates the chance that the fault is among the first functions of a ranking.
import type { Confidence } from '../../base/protocol/confidence';

/** A line on the scale of log odds, from a share of score to a chance. */
export type Curve = [intercept: number, slope: number];
export type Calibration = Record<'firstFunction' | 'firstFive', Curve>;
export type Shares = Record<keyof Calibration, number>;

/** A lead says less until flips have tested it. `npm run bench -- --fit` checks the curves. */
export type Calibrations = Record<'withFlips' | 'withoutFlips', Calibration>;

// A hundred bugs cannot vouch for more.
const mostChance = 0.95;

export function logOdds(share: number): number {
  const bounded = Math.min(0.99, Math.max(0.01, share));
  return Math.log(bounded / (1 - bounded));
}

export const chanceOf = (share: number, [intercept, slope]: Curve) =>
  1 / (1 + Math.exp(-intercept - slope * logOdds(share)));

/** `functions` is every ranked function, best first. The first one's rivals are the next four, and not the long tail. */
export function sharesOf(functions: { score: number }[]): Shares {
  const sumOf = (count: number) => functions.slice(0, count).reduce((sum, { score }) => sum + score, 0);
  return { firstFunction: sumOf(1) / (sumOf(5) || 1), firstFive: sumOf(5) / (sumOf(Infinity) || 1) };
}

export function confidenceOf(shares: Shares, calibration: Calibration): Confidence {
  const chance = (key: keyof Shares) =>
    Math.min(mostChance, Math.round(100 * chanceOf(shares[key], calibration[key])) / 100);
  return { firstFunction: Math.min(chance('firstFunction'), chance('firstFive')), firstFive: chance('firstFive') };
}

// Of the benchmark's faults, this share lies outside the library of the guilty pass.
const outsideGuiltyLibrary = 0.25;

/** For a ranking that cannot hold the guilty pass's own code. */
export function withoutGuiltyCode({ firstFunction, firstFive }: Confidence): Confidence {
  const lowered = (chance: number) => Math.round(100 * chance * outsideGuiltyLibrary) / 100;
  return { firstFunction: lowered(firstFunction), firstFive: lowered(firstFive) };
}
