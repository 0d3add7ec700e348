// Ranks and filters a report's suspects for display.
import { uniqBy } from 'lodash-es';
import type { RankedFile, RankedFunction, Report, ReportSpan } from '../../server/base/protocol/report';
import { isFlat } from '../../server/base/text/report-text';

/**
 * `rank` is among all suspects, whatever the filter, and equal scores share one so that a tie never looks like an order.
 * `shownRank` is among those that the filter lets through. It only decides how strong the heat is.
 */
export type Ranked<T> = T & { rank: number; tied: number; shownRank: number };

/** A span whose `line` is its deciding line. */
export type Suspect = Ranked<ReportSpan>;

export const heatLevels = [1, 2, 3, 4] as const;
export type HeatLevel = (typeof heatLevels)[number];

/** Goes by rank, since each ranker has its own scale of scores. */
export function heatLevel(rank: number): HeatLevel {
  return rank <= 3 ? 4 : rank <= 10 ? 3 : rank <= 25 ? 2 : 1;
}

interface RankingView {
  /** Keep only the code that this step runs. */
  step?: number;
  /** How many of the best spans get heat. */
  amount: number;
}

/** A report's suspects as the user has asked to see them. Every list has the best first. */
export class Ranking {
  readonly files: Ranked<RankedFile>[];
  readonly functions: Ranked<RankedFunction>[];
  /** One for each deciding line. */
  readonly spans: Suspect[];
  /** The spans that get heat. */
  readonly hot: Suspect[];
  /** No function stands out, so nothing may look sure. */
  readonly isFlat: boolean;

  constructor(report: Pick<Report, 'files' | 'functions' | 'spans' | 'confidence'>, { step, amount }: RankingView) {
    const spans = bestFirst(report.spans).map((span) => ({ ...span, line: span.decidingLine }));
    this.files = ranked(report.files, step);
    this.functions = ranked(report.functions, step);
    this.spans = ranked(uniqBy(spans, keyOf), step);
    this.isFlat = isFlat(report);
    this.hot = this.spans.slice(0, amount);
  }

  hotIn(path: string): Suspect[] {
    return this.hot.filter((span) => span.path === path);
  }

  spansOf(owner: RankedFunction): Suspect[] {
    const named = this.spans.filter((span) => span.path === owner.path && span.function === owner.name);
    // Overloads share a name.
    const inside = named.filter((span) => span.endLine >= owner.line && span.line <= owner.endLine);
    return inside.length > 0 ? inside : named;
  }
}

const keyOf = ({ path, line }: ReportSpan) => `${path}:${line}`;
const bestFirst = <T extends RankedFile>(items: T[]) => items.toSorted((a, b) => b.score - a.score);

function ranked<T extends RankedFile>(items: T[], step: number | undefined): Ranked<T>[] {
  const all = bestFirst(items);
  const shown = step === undefined ? all : all.filter((item) => item.steps.includes(step));
  const [amongAll, amongShown] = [standings(all), standings(shown)];
  return shown.map((item) => ({ ...item, ...amongAll.get(item.score)!, shownRank: amongShown.get(item.score)!.rank }));
}

/** By score. */
function standings(sorted: RankedFile[]) {
  const found = new Map<number, { rank: number; tied: number }>();
  sorted.forEach(({ score }, index) => {
    const rank = found.get(score)?.rank ?? index + 1;
    found.set(score, { rank, tied: index + 1 - rank });
  });
  return found;
}
