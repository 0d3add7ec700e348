// Limits a compile with opt-bisect and debug counters.
import type { Compiled, EventLimit } from '../../analysis/stages/types';

/** Counts runs of passes, where the debug counters count changes within one. */
export const passRunCounter = 'opt-bisect';

const countersOfPasses: Record<string, string> = {
  instcombine: 'instcombine-visit',
  'early-cse': 'early-cse',
  'slp-vectorizer': 'slp-vectorized',
  newgvn: 'newgvn-vn',
  dse: 'dse-memoryssa',
  dce: 'dce-transform',
  'constraint-elimination': 'conds-eliminated',
  'div-rem-pairs': 'div-rem-pairs-transform',
  'partially-inline-libcalls': 'partially-inline-libcalls-transform',
};
// A crash ends the run before the counters are printed, so their counts are not known.
const manyEvents = 1 << 20;

const never = 2 ** 31 - 1;
const rangeBelow = (count: number) => (count === 1 ? '0' : `0-${count - 1}`);

export function eventLimitFlags(limit: EventLimit | undefined, hasRanges = true): string[] {
  if (!limit) return [];
  const { counter, count } = limit;
  if (counter === passRunCounter) return [`-opt-bisect-limit=${count}`];
  if (!hasRanges) return [`-debug-counter=${counter}-skip=0,${counter}-count=${count}`];
  return [`-debug-counter=${counter}=${count > 0 ? rangeBelow(count) : never}`];
}

/** Leaves out one event, counted from 0. Releases without ranges refuse it. */
export const skippingFlag = (counter: string, place: number) =>
  `-debug-counter=${counter}=${place > 0 ? `${rangeBelow(place)}:` : ''}${place + 1}-${never}`;

/** The passes of a run under `-opt-bisect-limit=-1`, once for each time that they ran. */
export function passRuns({ process }: Compiled): string[] {
  // BISECT: running pass (3) InstCombinePass on f
  return [...process.stderr.matchAll(/^BISECT: running pass \(\d+\) (.*?) on /gm)].map((match) => match[1]!);
}

/** The debug counter that can stop the last of these passes that has one. */
export function changeCounterOf(passNames: string[]): EventLimit | undefined {
  const counter = passNames.map((name) => countersOfPasses[name]).findLast(Boolean);
  return counter === undefined ? undefined : { counter, count: manyEvents };
}
