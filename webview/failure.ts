// Draws the failure's outputs, counterexample and stack.
import type { Failure } from '../server/base/protocol/report';
import { counted } from '../server/base/text/phrases';
import { sourceLink } from './source-link';
import { element, folded, type Box } from './toolkit';

const framesInSight = 6;
const [contextLines, mostLines] = [1, 2000];
const longestText = 100_000;

/** The outputs that differ, or else the counterexample, unless the story has told it already. */
export function drawOutputs(box: Box, { failure, hasStory }: { failure: Failure; hasStory: boolean }): void {
  const { expected, actual, counterexample } = failure;
  // An assertion's text is worth its room. For wrong code, the story and the outputs say more than the summary.
  if (!hasStory || failure.kind !== 'miscompilation') element(box, 'p', 'summary', failure.summary).attr('tabindex', 0);
  if (expected !== undefined || actual !== undefined) {
    const pair = element(box, 'div', 'pair');
    drawOutput(element(pair, 'div'), 'Expected', expected ?? '', actual ?? '');
    drawOutput(element(pair, 'div'), 'Actual', actual ?? '', expected ?? '');
  }
  if (!counterexample) return;
  if (!hasStory) element(box, 'h3', undefined, 'Counterexample');
  preformatted(hasStory ? folded(box, 'Counterexample') : box, 'Counterexample').text(clipped(counterexample));
}

/** The stack, and what the compiler printed. */
export function drawStack(box: Box, { stack, output }: Failure): void {
  if (stack.length > 0) {
    element(box, 'h3', undefined, 'Stack');
    // The innermost frames are the C library's abort, so the part in sight has to reach the compiler's own.
    const firstOwn = stack.findIndex((frame) => frame.path);
    const first = Math.max(0, firstOwn);
    drawFrames(box, stack, first, first + framesInSight);
    if (stack.length > framesInSight || first > 0) drawFrames(folded(box, `All ${stack.length} frames`), stack, 0, 500);
  }
  if (output) preformatted(folded(box, 'Full output'), 'Full output').text(clipped(output));
}

function drawFrames(parent: Box, stack: Failure['stack'], start: number, end: number): void {
  const list = element(parent, 'ol', 'stack');
  stack.slice(start, end).forEach((frame, index) => {
    const item = element(list, 'li');
    element(item, 'span', 'number', String(start + index));
    sourceLink(item, frame);
  });
}

/** Marks the lines that differ from the other output's, and opens at the first. */
function drawOutput(parent: Box, title: string, text: string, other: string): void {
  element(parent, 'h3', undefined, title);
  const block = preformatted(parent, title);
  if (!text) return void element(block, 'span', 'muted', '(nothing)');
  const otherLines = other.trimEnd().split('\n');
  const lines = text.trimEnd().split('\n');
  const firstDifference = lines.findIndex((line, index) => line !== otherLines[index]);
  const start = Math.max(0, (firstDifference < 0 ? lines.length : firstDifference) - contextLines);
  if (start > 0) element(block, 'span', 'muted', `… ${counted(start, 'equal line')}\n`);
  lines.slice(start, start + mostLines).forEach((line, index) => {
    element(block, line === otherLines[start + index] ? 'span' : 'mark', undefined, `${clipped(line)}\n`);
  });
  const left = lines.length - start - mostLines;
  if (left > 0) element(block, 'span', 'muted', `… and ${left} more lines`);
}

function preformatted(parent: Box, label: string): Box {
  return element(parent, 'pre').attr('tabindex', 0).attr('role', 'group').attr('aria-label', label);
}

function clipped(text: string): string {
  return text.length > longestText ? `${text.slice(0, longestText)}\n… (the saved report holds the rest)` : text;
}
