import { expect, test } from 'vitest';
import { readVerdict } from '../../../server/analysis/judges/refinement/alive-tv';

const section = (name, verdict) =>
  `${'-'.repeat(40)}\ndefine i8 @${name}(i8 %x) {\n}\n=>\ndefine i8 @${name}(i8 %x) {\n}\n${verdict}\n`;
const summary = (correct, incorrect, unproven) =>
  `Summary:\n  ${correct} correct transformations\n  ${incorrect} incorrect transformations\n  ${unproven} failed-to-prove transformations\n  0 Alive2 errors\n`;
const right = section('fine', 'Transformation seems to be correct!');

test('one wrong function among correct ones is the verdict, with its counterexample', () => {
  const wrong = section('bad', "Transformation doesn't verify!\n\nERROR: Value mismatch\n\nExample:\ni8 %x = #x80");
  expect(readVerdict(right + wrong + summary(1, 1, 0), false)).toEqual({
    result: 'wrong',
    error: 'Value mismatch',
    function: 'bad',
    counterexample: expect.stringMatching(/^define i8 @bad[^]*#x80$/),
  });
});

test('only a proof for every function is a pass', () => {
  expect(readVerdict(right + summary(1, 0, 0), false)).toEqual({ result: 'correct' });
  expect(readVerdict(right + section('hard', 'ERROR: Timeout') + summary(1, 0, 1), false)).toEqual({
    result: 'unknown',
    why: 'Timeout',
  });
  expect(readVerdict(right, true)).toEqual({ result: 'unknown', why: 'Timeout' });
  expect(readVerdict(summary(0, 0, 0), false).result).toBe('unknown');
});
