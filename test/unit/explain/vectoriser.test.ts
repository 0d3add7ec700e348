import { expect, test } from 'vitest';
import { historyAt, lastBreaker } from '../../../server/components/llvm-opt/explain/vectoriser';
import { readTransformLog } from '../../../server/toolchain/coverage/transform-log';

const [valid, invalid] = ['plan\x02\x03', 'plan\x02Use before def!\n\x04'];
const call = (block, before, after, inner = '', object = 'a') =>
  `\x01before ${block} ${object} ${block}\n${before}${inner}\x01after ${block} ${object} 0\n${after}`;
const breakerOf = (...calls) => lastBreaker(readTransformLog(calls.join('')))?.block;

test('a printer that crashes gives no text, and a call that never returns has no state after it', () => {
  expect(readTransformLog(`${call(1, 'half a pl', invalid)}\x01before 2 a 9\ntree\x02`)).toEqual([
    { block: 1, object: 'a', start: 1, before: {}, after: { text: 'plan', verdict: 'Use before def!\n' }, inner: [] },
    { block: 2, object: 'a', start: 9, before: { text: 'tree' }, inner: [] },
  ]);
});

test('the innermost transform after which the plan stays invalid is the one that broke it', () => {
  const inner = call(4, valid, valid) + call(5, valid, invalid) + call(6, invalid, invalid);
  expect(breakerOf(call(1, valid, invalid), call(2, invalid, valid), call(3, valid, invalid, inner))).toBe(5);
});

test('no transform is blamed for a plan that was never valid, was mended, or broke between two of them', () => {
  expect(breakerOf(call(1, invalid, invalid))).toBeUndefined();
  expect(breakerOf(call(1, valid, invalid), call(2, invalid, valid))).toBeUndefined();
  expect(breakerOf(call(1, valid, valid), call(2, invalid, invalid))).toBeUndefined();
});

test('the history is that of the object in hand, since it was last built', () => {
  const calls = readTransformLog([...'abaaab'].map((object, at) => call(at + 1, valid, valid, '', object)).join(''));
  expect(historyAt(calls, 5, ({ block }) => block === 3).map(({ block }) => block)).toEqual([3, 4, 5]);
});
