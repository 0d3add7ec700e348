// The form of a ranking signal, and helpers that the signals share.
import type { Location, SourceFunction } from '../../../toolchain/coverage/types';
import type { Observations } from '../observations';
import { groupBy, type Lines } from '../types';

export interface Measured {
  /** One for each block, higher where it is more suspicious. Blocks past the end have zero. */
  values: Float32Array;
  /** In plain words, where the value is worth telling. `shown` may hold only a part of the block. */
  reason?(block: number, shown: Lines): string | undefined;
}

/** Reads one kind of evidence, or builds on an earlier signal of the formula. Undefined where there is none of it. */
export type Signal = (observations: Observations, earlier: ReadonlyMap<string, Measured>) => Measured | undefined;

/** Several times quicker than `Float32Array.from`. */
export function valuesOf(blocks: number, valueOf: (block: number) => number): Float32Array {
  const values = new Float32Array(blocks);
  for (let block = 0; block < blocks; block++) values[block] = valueOf(block);
  return values;
}

/** Gives each block the value of its function. */
export const byFunction = (locations: Location[], valueOf: (owner: SourceFunction) => number): Measured => ({
  values: valuesOf(locations.length, (block) => valueOf(locations[block]!.function)),
});

/** Gives each block the highest value that its function has. */
export function bestInFunction({ locations }: Observations, values: Float32Array): Float32Array {
  const best = new Map<SourceFunction, number>();
  for (let block = 0; block < values.length; block++) {
    const owner = locations[block]!.function;
    best.set(owner, Math.max(best.get(owner) ?? 0, values[block]!));
  }
  return valuesOf(values.length, (block) => best.get(locations[block]!.function)!);
}

/** A block that some evidence points at, and how strongly. */
export interface Mark {
  block: number;
  strength: number;
  /** Where it is known which of the block's lines is meant. */
  line?: number;
  /** For the marked lines, and for others of the same function. */
  reasons: [at: string, near: string];
}

/** Spreads each mark over its function. It has half its strength `halfwayLines` from the marked lines. */
export function nearMarks({ locations, counts }: Observations, marks: Mark[], halfwayLines: number): Measured {
  const marksIn = groupBy(marks, ({ block }) => locations[block]!.function);
  const values = new Float32Array(counts.length);
  const nearest = new Map<number, Mark>();
  for (let block = 0; block < values.length; block++) {
    const inFunction = marksIn.get(locations[block]!.function);
    if (!inFunction) continue;
    for (const mark of inFunction) {
      const value = mark.strength / (1 + linesBetween(locations[block]!, locations[mark.block]!) / halfwayLines);
      if (value <= values[block]! && mark.block !== block) continue;
      values[block] = Math.max(value, values[block]!);
      if (nearest.get(block)?.block !== block) nearest.set(block, mark);
    }
  }
  return {
    values,
    reason(block, shown) {
      const mark = nearest.get(block);
      if (!mark || values[block]! < 0.25) return undefined;
      const marked = mark.line ? { line: mark.line, endLine: mark.line } : locations[mark.block]!;
      const isAt = linesBetween(shown, marked) === 0;
      return isAt ? mark.reasons[0] : `${mark.reasons[1]} at line ${marked.endLine}`;
    },
  };
}

function linesBetween(a: Lines, b: Lines): number {
  return Math.max(0, a.line - b.endLine, b.line - a.endLine);
}

const halfwayBlocks = 30;

/** 1 for the chosen block with the latest time, and less for those before it. */
export function recency(times: Uint32Array, isChosen: (block: number) => boolean): Float32Array {
  const values = new Float32Array(times.length);
  Array.from(values.keys())
    .filter(isChosen)
    .sort((a, b) => times[b]! - times[a]!)
    .forEach((block, later) => (values[block] = 1 / (1 + later / halfwayBlocks)));
  return values;
}
