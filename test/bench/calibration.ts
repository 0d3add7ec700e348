import {
  chanceOf,
  confidenceOf,
  logOdds,
  type Calibration,
  type Curve,
  type Shares,
} from '../../server/analysis/ranking/confidence';
import type { Confidence } from '../../server/base/protocol/confidence';
import { mean } from './scoring';
import { printTable } from './table';

/** A ranking by weights that were fitted without its bug, and the rank of its faulty function. */
export interface Guess {
  fold: number;
  shares: Shares;
  rank: number;
}

const places = { firstFunction: 1, firstFive: 5 };
const keys = ['firstFunction', 'firstFive'] as const;
const bands = [0, 0.4, 0.6, 0.8];

/** Logistic regression, by gradient steps. */
function fitCurve(guesses: Guess[], key: keyof Shares, steepest = Infinity): Curve {
  const curve: Curve = [0, 1];
  for (let step = 0; step < 2000; step++) {
    const errors = guesses.map(({ shares, rank }) => Number(rank <= places[key]) - chanceOf(shares[key], curve));
    curve[0] += 0.5 * mean(errors);
    // Of two functions that tie, each is no likelier than a coin.
    if (key === 'firstFunction') curve[0] = Math.min(0, curve[0]);
    curve[1] += 0.5 * mean(errors.map((error, at) => error * logOdds(guesses[at].shares[key])));
    curve[1] = Math.min(steepest, curve[1]);
  }
  return curve;
}

/**
 * Each chance comes from curves that were fitted to the other folds. No curve is steeper than that of `withMoreEvidence`:
 * the few long leads of a first ranking cannot show that they say more before flips than after.
 */
export function printCalibration(title: string, guesses: Guess[], withMoreEvidence?: Calibration): Calibration {
  const fitCalibration = (training: Guess[]) =>
    Object.fromEntries(keys.map((key) => [key, fitCurve(training, key, withMoreEvidence?.[key][1])])) as Calibration;
  const folds = [...new Set(guesses.map(({ fold }) => fold))];
  const claims = folds.flatMap((fold) => {
    const calibration = fitCalibration(guesses.filter((it) => it.fold !== fold));
    return guesses.filter((it) => it.fold === fold).map((it) => ({ ...it, ...confidenceOf(it.shares, calibration) }));
  });
  const whole = fitCalibration(guesses);
  const curves = JSON.stringify(whole, (_, value) => value.toFixed?.(2) ?? value);
  printClaims(`Chances on ${title}, with ${curves}`, claims);
  return whole;
}

/** How often claims of each strength are right. */
export function printClaims(title: string, claims: (Confidence & { rank: number })[]): void {
  const rows = bands.map((least, at) => [
    `from ${100 * least}%`,
    ...keys.flatMap((key) => {
      const inBand = claims.filter((it) => it[key] >= least && it[key] < (bands[at + 1] ?? Infinity));
      return [inBand.length, inBand.filter(({ rank }) => rank <= places[key]).length];
    }),
  ]);
  const sorted = claims.toSorted((a, b) => a.firstFunction - b.firstFunction);
  const parts = {
    all: sorted,
    'the lower half': sorted.slice(0, sorted.length >> 1),
    'the higher half': sorted.slice(sorted.length >> 1),
  };
  for (const [name, part] of Object.entries(parts)) {
    const percents = (key: keyof Shares) =>
      [part.map((it) => it[key]), part.map(({ rank }) => Number(rank <= places[key]))].map(
        (values) => `${Math.round(100 * mean(values))}%`,
      );
    rows.push([`mean of ${name}`, ...keys.flatMap(percents)]);
  }
  printTable(title, ['claim', 'first function', 'right', 'first five', 'right'], rows);
}
