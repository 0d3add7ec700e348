// Ranking signals from the coverage of passing and failing runs.
import { partition, sortBy, sum } from 'lodash-es';
import type { BlockFlags, Observations } from '../observations';
import { valuesOf, type Measured, type Signal } from './signal';

interface Run {
  fails: boolean;
  ran: BlockFlags;
}

function addFlags(tally: Uint16Array, flags: BlockFlags): void {
  for (let block = 0; block < tally.length; block++) tally[block]! += flags[block]!;
}

/** The fault runs in every failing run, so a block that misses a few loses much. Passing runs may reach it too. */
export function spectrum({ counts }: Observations, runs: Run[], what: string): Required<Measured> {
  // The failing run itself counts too, and reaches every block.
  const failing = new Uint16Array(counts.length).fill(1);
  const passing = new Uint16Array(counts.length);
  for (const { fails, ran } of runs) addFlags(fails ? failing : passing, ran);
  const passingRuns = runs.filter(({ fails }) => !fails).length;
  const failingRuns = 1 + runs.length - passingRuns;
  const score = (block: number) =>
    (failing[block]! / failingRuns) ** 4 * (1 - (passing[block]! + 0.5) / (passingRuns + 1));
  const values = valuesOf(counts.length, score);
  return {
    values,
    reason: (block) =>
      passingRuns > 0 && values[block]! >= 0.5
        ? `runs in ${failing[block]} of ${failingRuns} failing ${what}, and ${passing[block]} of ${passingRuns} passing ones`
        : undefined,
  };
}

const nearest = 8;

/** Most edits pass by going another way early on. Those that stay nearest to the failing run tell what it alone does. */
export const witnesses: Signal = (observations) => {
  if (!observations.witnesses) return undefined;
  const [failing, passing] = partition(observations.witnesses, 'fails');
  const near = sortBy(passing, ({ ran }) => -sum(ran)).slice(0, nearest);
  return spectrum(observations, [...failing, ...near], 'variants of the input');
};
