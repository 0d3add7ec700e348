import type { SourceFunction } from '../coverage/types';
import { defaultWeights, measureSignals, scoreBlocks } from './formula';
import type { Observations } from './observations';
import { bestFirst, groupBy, shortened, type Ranking } from './types';

/** Neighbouring blocks, such as the parts of one condition, are read as one. */
interface Span {
  owner: SourceFunction;
  line: number;
  endLine: number;
  /** Best first. */
  blocks: number[];
  score: number;
}

const longestMergedSpan = 5;
const mostReasons = 5;

export function rankByEvidence(observations: Observations, weights = defaultWeights): Ranking {
  const measured = measureSignals(observations);
  const signals = [...measured.values()];
  // Each signal tells of the block that it suspects most.
  const explain = (blocks: number[]) =>
    signals
      .flatMap(({ values, reason }) => reason?.(blocks.reduce((a, b) => (values[b]! > values[a]! ? b : a))) ?? [])
      .slice(0, mostReasons);
  return rankBlocks(observations, scoreBlocks(observations, weights, measured), explain);
}

/** Adds the blocks' scores up to spans, functions and files. The best of each list scores 1. */
export function rankBlocks(
  { locations, differences = [] }: Observations,
  scores: Float64Array,
  explain: (blocks: number[]) => string[] = () => [],
): Ranking {
  const order = Array.from(scores.keys())
    .filter((block) => scores[block]! > 0)
    .sort((a, b) => scores[b]! - scores[a]! || a - b);
  const byFunction = groupBy(order, (block) => locations[block]!.function);
  const spans = [...byFunction].flatMap(([owner, blocks]) => {
    const merged: Span[] = [];
    for (const block of blocks)
      addToSpans(merged, { ...locations[block]!, owner, blocks: [block], score: scores[block]! });
    return merged;
  });
  spans.sort((a, b) => b.score - a.score);

  const stepsOf = (parts: Span[]) =>
    differences
      .filter((step) => parts.some(({ blocks }) => blocks.some((block) => step.blocks[block])))
      .map(({ step }) => step)
      .sort((a, b) => a - b);
  const whole = (parts: Span[]) => ({ parts, score: parts.reduce((sum, { score }) => sum + score, 0) });
  const ranked = shortened({
    files: scaled([...groupBy(spans, (it) => it.owner.path)].map(([path, parts]) => ({ path, ...whole(parts) }))),
    functions: scaled([...groupBy(spans, (it) => it.owner)].map(([owner, parts]) => ({ ...owner, ...whole(parts) }))),
    spans: scaled(spans.map((span) => ({ path: span.owner.path, line: span.line, score: span.score, span }))),
  });
  return {
    files: ranked.files.map(({ parts, ...file }) => ({ ...file, steps: stepsOf(parts) })),
    functions: ranked.functions.map(({ parts, ...owner }) => {
      return { ...owner, steps: stepsOf(parts), reasons: explain(parts[0]!.blocks) };
    }),
    spans: ranked.spans.map(({ span, ...place }) => {
      const { endLine, owner, blocks } = span;
      return { ...place, endLine, function: owner.name, steps: stepsOf([span]), reasons: explain(blocks) };
    }),
  };
}

function addToSpans(spans: Span[], { owner, line, endLine, blocks, score }: Span): void {
  const length = (span: { line: number; endLine: number }) => span.endLine - span.line + 1;
  for (const span of spans) {
    const joined = { line: Math.min(span.line, line), endLine: Math.max(span.endLine, endLine) };
    if (length(joined) > Math.max(longestMergedSpan, length(span))) continue;
    span.score += score;
    span.blocks.push(...blocks);
    Object.assign(span, joined);
    return;
  }
  spans.push({ owner, line, endLine, blocks, score });
}

function scaled<T extends { score: number; path: string; line?: number }>(entries: T[]): T[] {
  const sorted = bestFirst(entries);
  const best = sorted[0]?.score ?? 1;
  for (const entry of sorted) entry.score /= best;
  return sorted;
}
