import { decidingLines } from './deciding-lines';
import { defaultWeights, scoreBlocks, SignalMeter } from './formula';
import type { Observations } from './observations';
import { spansOf, type Span } from './spans';
import { bestFirst, finalLengths, groupBy, shortened, type Ranking } from './types';

const mostReasons = 5;

export function rankByEvidence(
  observations: Observations,
  { weights = defaultWeights(observations.family), lengths = finalLengths, meter = new SignalMeter(observations) } = {},
): Ranking {
  const measured = meter.measure();
  const signals = [...measured.values()];
  // Each signal tells of the block that it suspects most.
  const explain = (span: Span) =>
    signals
      .flatMap(
        ({ values, reason }) =>
          reason?.(
            span.blocks.reduce((a, b) => (values[b]! > values[a]! ? b : a)),
            span,
          ) ?? [],
      )
      .slice(0, mostReasons);
  return rankBlocks(observations, scoreBlocks(observations, measured, weights), explain, lengths);
}

/** Adds the blocks' scores up to spans, functions and files. The best of each list scores 1. */
export function rankBlocks(
  observations: Observations,
  scores: Float64Array,
  explain: (span: Span) => string[] = () => [],
  lengths = finalLengths,
): Ranking {
  const { locations, differences = [] } = observations;
  const linesOf = decidingLines(observations, scores);
  const spans = spansOf(locations, scores);
  const stepsOf = (parts: Span[]) =>
    differences
      .filter((step) => parts.some(({ blocks }) => blocks.some((block) => step.blocks[block])))
      .map(({ step }) => step)
      .sort((a, b) => a - b);
  const total = (parts: Span[]) => parts.reduce((sum, { score }) => sum + score, 0);
  const ranked = shortened(
    {
      files: scaled(
        [...groupBy(spans, (it) => it.path)].map(([path, parts]) => ({ path, parts, score: total(parts) })),
      ),
      functions: scaled(
        [...groupBy(spans, (it) => it.owner)].map(([owner, parts]) => {
          return { path: owner.path, line: owner.line, owner, parts, score: total(parts) };
        }),
      ),
      spans: scaled(spans),
    },
    lengths,
  );
  return {
    files: ranked.files.map(({ path, score, parts }) => ({ path, score, steps: stepsOf(parts) })),
    functions: ranked.functions.map(({ owner: { name, path, line, endLine }, score, parts }) => {
      return { name, path, line, endLine, score, steps: stepsOf(parts), reasons: explain(parts[0]!) };
    }),
    spans: ranked.spans.map((span) => {
      const { path, line, endLine, score, owner } = span;
      const told = { steps: stepsOf([span]), reasons: explain(span), ...linesOf(span) };
      return { path, line, endLine, score, function: owner.name, ...told };
    }),
  };
}

function scaled<T extends { score: number; path: string; line?: number }>(entries: T[]): T[] {
  const sorted = bestFirst(entries);
  const best = sorted[0]?.score ?? 1;
  for (const entry of sorted) entry.score /= best;
  return sorted;
}
