import type { Ranking } from '../../server/analysis/ranking/types';
import type { Fix } from './corpus';

export const levels = ['file', 'function', 'line'] as const;

/** `first` is Infinity for a miss. `each` has the rank of every faulty element that is ranked at all. */
export interface Ranks {
  first: number;
  each: number[];
}

/** A level is absent where the case has no ground truth for it. */
export type CaseRanks = Partial<Record<(typeof levels)[number], Ranks>>;

const lineTolerance = 3;
const linesPerPlace = 5;

function ranksOf<T extends { score: number }>(
  entries: T[],
  faults: ((entry: T) => boolean)[],
  places: (entry: T) => number = () => 1,
) {
  if (faults.length === 0) return undefined;
  const isFaulty = entries.map((entry) => faults.some((matches) => matches(entry)));
  const rankAt = (index: number) => {
    const { score } = entries[index]!;
    // Ties count against us: every innocent entry with the same score goes first.
    const ahead = entries.filter((entry, at) => (isFaulty[at] ? at < index : entry.score >= score));
    return ahead.reduce((sum, entry) => sum + places(entry), places(entries[index]!));
  };
  const found = new Set(faults.map((matches) => entries.findIndex(matches)).filter((index) => index >= 0));
  const each = [...found].map(rankAt);
  return { first: Math.min(...each), each };
}

const unqualified = (name: string) => name.split('::').at(-1);

interface Place {
  path: string;
  name?: string;
  line?: number;
  endLine?: number;
}

/** For each level, a test for each faulty element. */
export function faultsOf(fix: Fix): Record<(typeof levels)[number], ((place: Place) => boolean)[]> {
  const each = <T>(byPath: Record<string, T[]>, matches: (place: Place, value: T) => boolean) =>
    Object.entries(byPath).flatMap(([path, values]) =>
      values.map((value) => (place: Place) => place.path === path && matches(place, value)),
    );
  return {
    file: fix.files.map((path) => (place) => place.path === path),
    function: each(fix.functions, ({ name }, faulty) => unqualified(name!) === unqualified(faulty)),
    line: each(
      fix.lines,
      ({ line, endLine }, faulty) => faulty >= line! - lineTolerance && faulty <= endLine! + lineTolerance,
    ),
  };
}

/** Pass no ranking for a case that was not isolated. */
export function scoreCase(ranking: Ranking | undefined, fix: Fix): CaseRanks {
  const { files = [], functions = [], spans = [] } = ranking ?? {};
  const faults = faultsOf(fix);
  return {
    file: ranksOf(files, faults.file),
    function: ranksOf(functions, faults.function),
    line: ranksOf(spans, faults.line, ({ line, endLine }) => Math.ceil((endLine - line + 1) / linesPerPlace)),
  };
}

export function mean(values: number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / values.length;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}

/** Top-N counts a miss against us. The mean ranks have no place for one, so they come with the number of misses. */
export function summarise(ranks: Ranks[]) {
  const found = ranks.filter(({ first }) => first < Infinity);
  return {
    cases: ranks.length,
    top: [1, 3, 5, 10].map((n) => (100 * ranks.filter(({ first }) => first <= n).length) / ranks.length),
    meanFirstRank: mean(found.map(({ first }) => first)),
    meanAverageRank: mean(found.map(({ each }) => mean(each))),
    misses: ranks.length - found.length,
  };
}
