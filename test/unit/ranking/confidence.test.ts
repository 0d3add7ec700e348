import fc from 'fast-check';
import { expect, test } from 'vitest';
import { confidenceOf, sharesOf, withoutGuiltyCode } from '../../../server/analysis/ranking/confidence';
import { middleEnd } from '../../../server/components/llvm-opt/component';
import { confidenceSentence, isFlat } from '../../../server/base/text/report-text';

const of = (scores, evidence = 'withFlips') => ({
  confidence: confidenceOf(sharesOf(scores.map((score) => ({ score }))), middleEnd.chances[evidence]),
});

test('a long lead claims less before any flip has tested it', () => {
  const [before, after] = ['withoutFlips', 'withFlips'].map((evidence) => of([1, 0.1], evidence).confidence);
  expect(before.firstFunction).toBeLessThan(after.firstFunction);
});

test('two functions that tie are each no likelier than a coin', () => {
  const { firstFunction, firstFive } = of([1, 1]).confidence;
  expect(firstFunction).toBeLessThanOrEqual(0.5);
  expect(firstFive).toBeGreaterThan(0.8);
});

test('a function far ahead of the rest is likely, but never certain', () => {
  const { firstFunction } = of([1, 0.001]).confidence;
  expect(firstFunction).toBeGreaterThan(0.8);
  expect(firstFunction).toBeLessThan(1);
  expect(isFlat(of([1, 0.001]))).toBe(false);
});

test('many equal functions are a flat ranking, and it says so', () => {
  expect(confidenceSentence(of(new Array(200).fill(1)))).toMatch(/^The ranking is flat/);
});

test("a ranking without the guilty pass's code is flat, however clear its winner", () => {
  expect(isFlat({ confidence: withoutGuiltyCode(of([1]).confidence) })).toBe(true);
});

test('the first five are at least as likely as the first', () => {
  const scores = fc.array(fc.double({ min: 1e-9, max: 1, noNaN: true })).map((list) => list.sort((a, b) => b - a));
  const isOrdered = (list) => {
    const { firstFunction, firstFive } = of(list).confidence;
    return 0 <= firstFunction && firstFunction <= firstFive && firstFive < 1;
  };
  fc.assert(fc.property(scores, isOrdered), { seed: 1 });
});

test('a ranking whose first function has a real chance is not called flat', () => {
  expect(isFlat({ confidence: { firstFunction: 0.41, firstFive: 0.46 } })).toBe(false);
});
