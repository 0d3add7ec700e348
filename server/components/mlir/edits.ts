// Removes operations from MLIR's text, and makes small edits of it.
import { chunk } from 'lodash-es';
import type { Witness } from '../../analysis/stages/types';
import type { Random } from '../../base/random';

/** From its first line, and up to but without its last. */
type Lines = [from: number, to: number];

const nesting = (line: string) => {
  const code = line.replace(/"(\\.|[^"\\])*"|\/\/.*/g, '');
  return code.split(/[{([]/).length - code.split(/[})\]]/).length;
};

/** The operations at each depth, each with its regions. */
function operationsIn(lines: readonly string[]): Lines[][] {
  const levels: Lines[][] = [];
  let depth = 0;
  const open: { from: number; depth: number }[] = [];
  lines.forEach((line, index) => {
    // A line that starts in another way goes on with the operation before it.
    const starts = (text = '') => /^\s*([%#!"^}]|\w+\.\w|return\b|module\b|\/\/|\{-#|$)/.test(text);
    if (line.trim() && starts(line) && !/^\s*\}/.test(line) && open.at(-1)?.depth !== depth)
      open.push({ from: index, depth });
    depth += nesting(line);
    while (
      open.length > 0 &&
      (open.at(-1)!.depth > depth || (open.at(-1)!.depth === depth && starts(lines[index + 1])))
    )
      (levels[open.length - 1] ??= []).push([open.pop()!.from, index + 1]);
  });
  return levels;
}

const without = (lines: readonly string[], parts: readonly Lines[]) =>
  lines.filter((_, index) => !parts.some(([from, to]) => from <= index && index < to)).join('\n');

/** Removes runs of operations, from the outermost in and from the last back, so that users go before what they use. */
export async function minimise(
  start: string,
  stillFails: (text: string) => Promise<boolean>,
  mostTrials = Infinity,
): Promise<string> {
  let best = start;
  const tried = new Set<string>();
  for (let before = ''; before !== best;) {
    before = best;
    for (let level = 0; ; level++) {
      const lines = best.split('\n');
      let left = operationsIn(lines)[level];
      if (!left) break;
      const removed: Lines[] = [];
      for (let size = Math.ceil(left.length / 2); size >= 1; size >>= 1) {
        for (const run of chunk(left, size).reverse()) {
          const text = without(lines, [...removed, ...run]);
          if (tried.size >= mostTrials) return best;
          if (tried.has(text) || !(await stillFails((tried.add(text), text)))) continue;
          removed.push(...run);
          best = text;
        }
        left = left.filter((it) => !removed.includes(it));
      }
    }
  }
  return best;
}

/** Each lacks one operation, or has one other number. */
export function smallEdits(input: string, count: number, random: Random): Witness[] {
  const lines = input.split('\n');
  const removals = operationsIn(lines)
    .flat()
    .map((part) => ({ description: `line ${part[0] + 1} is removed`, input: without(lines, [part]) }));
  const numbers = Array.from(input.matchAll(/(?<![\w%#.^$-])\d+(?![\d.])/g), ({ 0: digits, index }) => ({
    description: `a ${digits} becomes ${BigInt(digits) + 1n}`,
    input: `${input.slice(0, index)}${BigInt(digits) + 1n}${input.slice(index + digits.length)}`,
  }));
  return random
    .shuffled([...removals, ...numbers])
    .slice(0, count)
    .map(({ description, input }) => ({ description, variant: { input } }));
}
