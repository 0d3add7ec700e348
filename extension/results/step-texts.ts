// Prepares the two sides of the guilty step's diff.
import type { Explanation } from '../../server/base/protocol/explanation';
import type { ShownChange } from '../../server/base/protocol/panel';
import { shorten } from '../../server/base/text/phrases';
import { mapLines } from './line-map';

export type Side = 'before' | 'after';

const longestValue = 200;

/**
 * One side of the guilty step, with the counterexample's values as comments. They are part of the text because a narrow
 * diff shows no decoration on its left side, and because the diff then marks the values that differ.
 */
export function withValues(explanation: Explanation, side: Side): string {
  const lines = explanation[side].split('\n');
  const { values } = explanation;
  if (!values) return explanation[side];
  const append = (index: number, comment: string) => {
    if (lines[index] !== undefined) lines[index] += `  ; ${shorten(comment.replace(/\s+/g, ' '), longestValue)}`;
  };
  for (const { line, value } of values[side]) append(line - 1, `= ${value}`);
  const first = values[side].reduce((least, { line }) => Math.min(least, line), Infinity);
  const header = lines.findLastIndex((text, index) => index < first && text.startsWith('define '));
  if (values.inputs.length > 0) append(header, values.inputs.map(({ name, value }) => `${name} = ${value}`).join(', '));
  return lines.join('\n');
}

/** Says where each change shows on one side, from 1. On the right, what is gone shows at the line that followed it. */
export function changeLines({ before, after }: Explanation, side: Side): (change: ShownChange) => number | undefined {
  if (side === 'before') return (change) => change.beforeLine;
  const now = mapLines(before, after);
  const lastLine = before.split('\n').length;
  return ({ afterLine, beforeLine }) => {
    if (afterLine || !beforeLine || !now) return afterLine;
    let line = beforeLine;
    while (line < lastLine && now(line) === undefined) line++;
    return now(line);
  };
}

/** Where a step crashes, there may be no code after it, but only a comment that says so. */
export const holdsCode = (text: string) => /^[ \t]*[^;#\s]/m.test(text);
