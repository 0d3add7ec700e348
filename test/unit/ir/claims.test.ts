import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkClaims, findCounterexample } from '../../../server/ir/interpreter';

const functionOf = (body) => `define i8 @f(i8 %x) {\n${body}\n}\n`;

/** The only input on which the two differ is `x`. */
const inputOf = (x) =>
  findCounterexample(functionOf(`%is = icmp eq i8 %x, ${x}\n%r = zext i1 %is to i8\nret i8 %r`), functionOf('ret i8 0'))
    .known;

const outcomeOf = (body, x, claim) =>
  checkClaims(functionOf(body), [{ function: '@f', place: 1, values: ['i8 %v'], ...claim }], inputOf(x))[0];

test('known bits are called false exactly when a bit differs', () => {
  const agrees = (x, mask, zeros) => {
    const claim = { kind: 'known bits', zeros: String(zeros), ones: '0' };
    const outcome = outcomeOf(`%v = and i8 %x, ${mask}\nret i8 %v`, x, claim);
    return x & mask & zeros ? /^bit \d of %v is zero, but %v is /.test(outcome) : outcome === true;
  };
  fc.assert(fc.property(fc.nat(127), fc.nat(127), fc.nat(255), agrees), { seed: 1, numRuns: 40 });
});

test('a range may wrap', () => {
  const claim = { kind: 'ranges', lower: '250', upper: '5' };
  expect(outcomeOf('%v = add i8 %x, 0\nret i8 %v', 4, claim)).toBe(true);
  expect(outcomeOf('%v = add i8 %x, 0\nret i8 %v', 5, claim)).toBe('%v lies in [-6, 5), but %v is 5');
});

test.each([
  ['a value that is poison', '%v = add nsw i8 %x, 127\nret i8 0', 1],
  [
    'a place that the run does not reach',
    '%v = and i8 %x, 0\nbr i1 true, label %a, label %b\na:\nret i8 0\nb:\nret i8 1',
    3,
  ],
  ['a run that ends in undefined behaviour', '%v = and i8 %x, 0\n%d = udiv i8 1, %v\nret i8 %d', 1],
])('nothing is decided on %s', (_, body, place) => {
  expect(outcomeOf(body, 1, { kind: 'non-zero', place })).toBeUndefined();
});
