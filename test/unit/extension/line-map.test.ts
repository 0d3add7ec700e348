import fc from 'fast-check';
import { expect, it } from 'vitest';
import { mapLines, nearest } from '../../../extension/results/line-map';

const numberedLines = (count: number, word = 'line') => Array.from({ length: count }, (_, at) => `${word} ${at}`);

it.each([
  ['an insertion', 'a\nb\nc', 'a\nnew\nb\nc', [1, 3, 4]],
  ['a deletion', 'a\nb\nc', 'a\nc', [1, undefined, 2]],
  ['a rewritten line', 'a\nb\nc', 'new\na\nB\nc', [2, 3, 4]],
  ['two lines made one', 'f(a,\nb);\nc', 'f(a, d);\nc', [1, undefined, 2]],
  ['a rewritten line under a new comment', 'a\nif (x)\nc', 'a\n// if x\nif (x && y)\nc', [1, 3, 4]],
  ['a rewritten line under new code', 'a\nif (x)\nc', 'a\ny = g();\nif (x && y)\nc', [1, 3, 4]],
  ['a line that only a comment replaces', 'a\nf(x);\nc', 'a\n// f(x) is gone\nc', [1, undefined, 3]],
  ['other line endings', 'a\nb\nc', 'a\r\nb\r\nc', [1, 2, 3]],
])('follows %s', (_, measured, current, expected) => {
  expect([1, 2, 3].map(mapLines(measured, current)!)).toEqual(expected);
});

it('finds every line of a 20,000-line file again after any insertions', () => {
  const measured = numberedLines(20_000);
  const insertions = fc.array(fc.nat(measured.length), { maxLength: 20 });
  const property = fc.property(insertions, (places) => {
    const current = [...measured];
    for (const place of places) current.splice(place, 0, 'inserted');
    const now = mapLines(measured.join('\n'), current.join('\n'))!;
    expect(measured.every((text, at) => current[now(at + 1)! - 1] === text)).toBe(true);
  });
  fc.assert(property, { numRuns: 10 });
});

it('gives up on an unrelated text', () => {
  expect(mapLines(numberedLines(1500).join('\n'), numberedLines(1500, 'other').join('\n'))).toBeUndefined();
});

it('leads from a deleted line to the one in its place, wherever other edits have moved that', () => {
  expect(nearest(mapLines('a\nb\nc', 'x\ny\nz\na\nc'), 2)).toBe(5);
});
