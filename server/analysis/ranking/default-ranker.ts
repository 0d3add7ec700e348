// Turns the scores of blocks into ranked spans, functions and files.
import { decidingLines } from './deciding-lines';
import { scoreBlocks, SignalMeter } from './formula';
import type { Observations } from './observations';
import { spansOf, type Span } from './spans';
import { bestFirst, finalLengths, groupBy, shortened, type Ranking } from './types';

const mostReasons = 5;
/** A function of one span adds up the same scores in another order. */
const roundingSlack = 0.999;

export function rankByEvidence(
  observations: Observations,
  { lengths = finalLengths, meter = new SignalMeter(observations) } = {},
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
  return rankBlocks(observations, scoreBlocks(observations, measured), explain, lengths);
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
  const stepsOf = (blocks: number[]) =>
    differences
      .filter((step) => blocks.some((block) => step.blocks[block]))
      .map(({ step }) => step)
      .sort((a, b) => a - b);
  const total = (blocks: number[]) => blocks.reduce((sum, block) => sum + scores[block]!, 0);
  const scored = Array.from(scores.keys()).filter((block) => scores[block]! > 0);
  const files = [...groupBy(scored, (block) => locations[block]!.function.path)].map(([path, blocks]) => {
    return { path, blocks, score: total(blocks) };
  });
  const functions = bestFirst(
    [...groupBy(scored, (block) => locations[block]!.function)].map(([owner, blocks]) => {
      return { path: owner.path, line: owner.line, owner, blocks, score: total(blocks) };
    }),
  );

  // Spans are slow to make, and most functions score less in all than any span that is kept.
  const made = new Map<number[], Span[]>();
  const spansIn = ({ blocks }: { blocks: number[] }) =>
    made.get(blocks) ?? made.set(blocks, spansOf(blocks, locations, scores)).get(blocks)!;
  const least = bestFirst(functions.slice(0, lengths.functions).flatMap(spansIn))[lengths.spans - 1]?.score ?? 0;
  const spans = functions.filter(({ score }) => score >= least * roundingSlack).flatMap(spansIn);

  const ranked = shortened({ files: scaled(files), functions: scaled(functions), spans: scaled(spans) }, lengths);
  return {
    files: ranked.files.map(({ path, score, blocks }) => ({ path, score, steps: stepsOf(blocks) })),
    functions: ranked.functions.map((it) => {
      const { name, path, line, endLine } = it.owner;
      return {
        name,
        path,
        line,
        endLine,
        score: it.score,
        steps: stepsOf(it.blocks),
        reasons: explain(spansIn(it)[0]!),
      };
    }),
    spans: ranked.spans.map((span) => {
      const { path, line, endLine, score, owner } = span;
      const told = { steps: stepsOf(span.blocks), reasons: explain(span), ...linesOf(span) };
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
