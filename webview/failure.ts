import type { Failure } from '../server/protocol/report';
import { sourceLink } from './source-link';
import { element, type Box } from './toolkit';

const framesInSight = 6;
const longestText = 100_000;

/** The evidence of the failure: outputs that differ, a counterexample, the stack and what the compiler printed. */
export function drawFailure(box: Box, { expected, actual, counterexample, stack, output }: Failure): void {
  if (expected !== undefined || actual !== undefined) {
    const pair = element(box, 'div', 'pair');
    drawOutput(element(pair, 'div'), 'Expected', expected ?? '', actual ?? '');
    drawOutput(element(pair, 'div'), 'Actual', actual ?? '', expected ?? '');
  }
  if (counterexample) {
    element(box, 'h3', undefined, 'Counterexample');
    preformatted(box, 'Counterexample').text(clipped(counterexample));
  }
  if (stack.length > 0) {
    element(box, 'h3', undefined, 'Stack');
    // The innermost frames are the C library's abort, so the part in sight has to reach the compiler's own.
    const first = Math.max(
      0,
      stack.findIndex((frame) => frame.path),
    );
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

/** Marks the lines that differ from the other output's. */
function drawOutput(parent: Box, title: string, text: string, other: string): void {
  element(parent, 'h3', undefined, title);
  const block = preformatted(parent, title);
  if (!text) return void element(block, 'span', 'muted', '(nothing)');
  const otherLines = other.trimEnd().split('\n');
  const lines = clipped(text).trimEnd().split('\n');
  lines.slice(0, 2000).forEach((line, index) => {
    element(block, line === otherLines[index] ? 'span' : 'mark', undefined, `${line}\n`);
  });
  if (lines.length > 2000) element(block, 'span', 'muted', `… and ${lines.length - 2000} more lines`);
}

function folded(parent: Box, title: string): Box {
  const details = element(parent, 'details');
  element(details, 'summary', undefined, title);
  return details;
}

function preformatted(parent: Box, label: string): Box {
  return element(parent, 'pre').attr('tabindex', 0).attr('role', 'group').attr('aria-label', label);
}

function clipped(text: string): string {
  return text.length > longestText ? `${text.slice(0, longestText)}\n… (the saved report holds the rest)` : text;
}
