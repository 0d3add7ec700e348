import type { Family } from '../../server/protocol/results';
import {
  chanceOf,
  confidenceOf,
  logOdds,
  type Calibration,
  type Curve,
  type Shares,
} from '../../server/ranking/confidence';
import { groupBy } from '../../server/ranking/types';
import { mean } from './scoring';
import { printTable } from './table';

/** A ranking by weights that were fitted without its bug, and the rank of its faulty function. */
export interface Guess {
  family: Family;
  fold: number;
  shares: Shares;
  rank: number;
}

const places = { firstFunction: 1, firstFive: 5 };
const keys = ['firstFunction', 'firstFive'] as const;
const bands = [0, 0.4, 0.6, 0.8];

/** Logistic regression, by gradient steps. */
function fitCurve(guesses: Guess[], key: keyof Shares): Curve {
  const curve: Curve = [0, 1];
  for (let step = 0; step < 2000; step++) {
    const errors = guesses.map(({ shares, rank }) => Number(rank <= places[key]) - chanceOf(shares[key], curve));
    curve[0] += 0.5 * mean(errors);
    // Of two functions that tie, each is no likelier than a coin.
    if (key === 'firstFunction') curve[0] = Math.min(0, curve[0]);
    curve[1] += 0.5 * mean(errors.map((error, at) => error * logOdds(guesses[at].shares[key])));
  }
  return curve;
}

const fitCalibration = (guesses: Guess[]) =>
  Object.fromEntries(keys.map((key) => [key, fitCurve(guesses, key)])) as Calibration;

/** Each chance comes from curves that were fitted to the other folds. */
export function printCalibration(title: string, guesses: Guess[]): void {
  const folds = [...new Set(guesses.map(({ fold }) => fold))];
  const claims = folds.flatMap((fold) => {
    const calibration = fitCalibration(guesses.filter((it) => it.fold !== fold));
    return guesses.filter((it) => it.fold === fold).map((it) => ({ ...it, ...confidenceOf(it.shares, calibration) }));
  });
  const curves = JSON.stringify(fitCalibration(guesses), (_, value) => value.toFixed?.(2) ?? value);
  for (const [family, own] of groupBy(claims, (it) => it.family)) {
    const rows = bands.map((least, at) => [
      `from ${100 * least}%`,
      ...keys.flatMap((key) => {
        const inBand = own.filter((it) => it[key] >= least && it[key] < (bands[at + 1] ?? Infinity));
        return [inBand.length, inBand.filter(({ rank }) => rank <= places[key]).length];
      }),
    ]);
    const header = ['claim', 'first function', 'right', 'first five', 'right'];
    printTable(`Chances on ${family}: ${title}, with ${curves}`, header, rows);
  }
}
