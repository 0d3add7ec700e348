import type { Location, SourceFunction } from '../coverage/types';

/** Neighbouring blocks, such as the parts of one condition, are read as one. */
export interface Span {
  owner: SourceFunction;
  path: string;
  line: number;
  endLine: number;
  /** Best first. */
  blocks: number[];
  score: number;
}

const longestMergedSpan = 5;

/** Best first. Each block joins the span of the best block near it. */
export function mergeSpans(locations: Location[], scores: Float64Array): Span[] {
  const byFunction = new Map<SourceFunction, number[]>();
  for (let block = 0; block < scores.length; block++) {
    if (!(scores[block]! > 0)) continue;
    const owner = locations[block]!.function;
    if (!byFunction.get(owner)?.push(block)) byFunction.set(owner, [block]);
  }
  const all: Span[] = [];
  for (const blocks of byFunction.values()) {
    const first = all.length;
    for (const block of blocks.sort((a, b) => scores[b]! - scores[a]! || a - b)) {
      const { function: owner, path, line, endLine } = locations[block]!;
      let index = first;
      while (index < all.length && !hasRoom(all[index]!, line, endLine)) index++;
      const span = (all[index] ??= { owner, path, line, endLine, blocks: [], score: 0 });
      span.line = Math.min(span.line, line);
      span.endLine = Math.max(span.endLine, endLine);
      span.score += scores[block]!;
      span.blocks.push(block);
    }
  }
  return all.sort((a, b) => b.score - a.score);
}

function hasRoom(span: Span, line: number, endLine: number): boolean {
  const joined = Math.max(span.endLine, endLine) - Math.min(span.line, line);
  return joined <= Math.max(longestMergedSpan - 1, span.endLine - span.line);
}
