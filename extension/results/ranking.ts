import type { RankedFile, RankedFunction, RankedSpan, Report } from '../../server/protocol/report';

/** Equal scores share a rank, so that a tie never looks like an order. */
export type Ranked<T> = T & { rank: number; tied: number };
export type Suspect = Ranked<RankedSpan>;

export const heatLevels = [1, 2, 3, 4] as const;
export type HeatLevel = (typeof heatLevels)[number];

/** Goes by rank, since each ranker has its own scale of scores. */
export function heatLevel(rank: number): HeatLevel {
  return rank <= 3 ? 4 : rank <= 10 ? 3 : rank <= 25 ? 2 : 1;
}

export interface RankingView {
  /** Keep only the code that this step runs. */
  step?: number;
  /** How many of the best spans get heat. */
  amount: number;
}

/** A report's suspects as the user has asked to see them. Every list has the best first. */
export class Ranking {
  readonly files: Ranked<RankedFile>[];
  readonly functions: Ranked<RankedFunction>[];
  readonly spans: Suspect[];
  /** The spans that get heat. */
  readonly hot: Suspect[];

  constructor(report: Pick<Report, 'files' | 'functions' | 'spans'>, { step, amount }: RankingView) {
    const kept = <T extends RankedFile>(items: T[]) =>
      withRanks(step === undefined ? items : items.filter((item) => item.steps.includes(step)));
    this.files = kept(report.files);
    this.functions = kept(report.functions);
    this.spans = kept(report.spans);
    this.hot = this.spans.slice(0, amount);
    const { start } = this;
    if (start && !this.hot.includes(start)) this.hot.push(start);
  }

  /** Where to begin reading: the best span of the best file. */
  get start(): Suspect | undefined {
    return this.spans.find((span) => span.path === this.files[0]?.path) ?? this.spans[0];
  }

  hotIn(path: string): Suspect[] {
    return this.hot.filter((span) => span.path === path);
  }

  functionsIn(path: string): Ranked<RankedFunction>[] {
    return this.functions.filter((item) => item.path === path);
  }

  spansOf(owner: RankedFunction): Suspect[] {
    const named = this.spans.filter((span) => span.path === owner.path && span.function === owner.name);
    // Overloads share a name.
    const inside = named.filter((span) => span.line >= owner.line && span.line <= owner.endLine);
    return inside.length > 0 ? inside : named;
  }
}

function withRanks<T extends { score: number }>(items: T[]): Ranked<T>[] {
  const sorted = items.toSorted((a, b) => b.score - a.score);
  const ranked: Ranked<T>[] = [];
  for (let first = 0, end = 0; first < sorted.length; first = end) {
    while (sorted[end]?.score === sorted[first]!.score) end++;
    for (const item of sorted.slice(first, end)) ranked.push({ ...item, rank: first + 1, tied: end - first - 1 });
  }
  return ranked;
}
