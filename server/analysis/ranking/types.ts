// Defines a ranking, and how it is sorted and shortened.
import type { RankedFile, RankedFunction, RankedSpan } from '../../base/protocol/report';

/** Each list holds only scores above zero, best first. */
export interface Ranking {
  files: RankedFile[];
  functions: RankedFunction[];
  spans: RankedSpan[];
}

/** Ties are broken by place, so that the same scores always give the same order. */
export function bestFirst<T extends { score: number; path: string; line?: number }>(entries: T[]): T[] {
  const byPlace = (a: T, b: T) => (a.path === b.path ? (a.line ?? 0) - (b.line ?? 0) : a.path < b.path ? -1 : 1);
  return entries.filter(({ score }) => score > 0).sort((a, b) => b.score - a.score || byPlace(a, b));
}

export type ListLengths = Record<'functions' | 'spans', number>;

// No one reads further, and a report has to travel.
export const finalLengths: ListLengths = { functions: 500, spans: 1500 };
/** For a ranking that the next evidence replaces within seconds. */
export const passingLengths: ListLengths = { functions: 100, spans: 300 };

/** The paper's rankers tie thousands of lines, and a tie is never cut. */
export function shortened<T extends Record<keyof Ranking, { score: number }[]>>(ranking: T, lengths = finalLengths): T {
  const best = (list: keyof ListLengths) => {
    const lowest = ranking[list][lengths[list] - 1]?.score ?? 0;
    return ranking[list].filter(({ score }) => score >= lowest);
  };
  return { ...ranking, functions: best('functions'), spans: best('spans') };
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export function stepsOfAll(entries: { steps: number[] }[]): number[] {
  const steps = new Set<number>();
  for (const entry of entries) for (const step of entry.steps) steps.add(step);
  return [...steps].sort((a, b) => a - b);
}

export type Lines = Pick<RankedSpan, 'line' | 'endLine'>;

export const linesOf = ({ line, endLine }: Lines) => Array.from({ length: endLine - line + 1 }, (_, at) => line + at);
