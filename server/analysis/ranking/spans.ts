// Groups the scored lines of a function into spans.
import type { Location, SourceFunction } from '../../toolchain/coverage/types';

/** Neighbouring lines, such as the parts of one condition, are read as one. */
export interface Span {
  owner: SourceFunction;
  path: string;
  line: number;
  endLine: number;
  /** Those with a line in it, best first. */
  blocks: number[];
  score: number;
}

const longestSpan = 5;

/**
 * Of one function's blocks, best first. A block's score is shared among its lines, and the best stretch of lines that is
 * left makes a span.
 */
export function spansOf(blocks: readonly number[], locations: Location[], scores: Float64Array): Span[] {
  const free = new Map<number, number>();
  for (const block of blocks) {
    const { line, endLine } = locations[block]!;
    for (let at = line; at <= endLine; at++) free.set(at, (free.get(at) ?? 0) + scores[block]! / (endLine - line + 1));
  }
  const taken = new Map<number, Span>();
  const stretchFrom = (line: number) => {
    const stretch = { line, endLine: line, score: 0 };
    for (let at = line; at < line + longestSpan && !taken.has(at); at++) {
      if (!free.has(at)) continue;
      stretch.endLine = at;
      stretch.score += free.get(at)!;
    }
    return stretch;
  };

  const { function: owner, path } = locations[blocks[0]!]!;
  const stretches = new Map([...free.keys()].sort((a, b) => a - b).map((line) => [line, stretchFrom(line)]));
  const spans: Span[] = [];
  while (stretches.size > 0) {
    let best;
    for (const stretch of stretches.values()) if (!best || stretch.score > best.score) best = stretch;
    const span: Span = { owner, path, ...best!, blocks: [] };
    spans.push(span);
    for (let at = span.line; at <= span.endLine; at++) {
      taken.set(at, span);
      stretches.delete(at);
    }
    for (let at = span.line - longestSpan + 1; at < span.line; at++) {
      if (stretches.has(at)) stretches.set(at, stretchFrom(at));
    }
  }

  for (const block of blocks.toSorted((a, b) => scores[b]! - scores[a]! || a - b)) {
    const { line, endLine } = locations[block]!;
    for (let at = line; at <= endLine; at = taken.get(at)!.endLine + 1) taken.get(at)!.blocks.push(block);
  }
  return spans;
}
