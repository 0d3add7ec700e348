import { expect, test } from 'vitest';
import { builtinChecker } from '../../../server/analysis/judges/refinement/builtin';

const returning = (value) => `define <4 x i8> @f() {\n  ret ${value}\n}\n`;

// A compiler with a flipped branch can print such IR.
test.each(['<4 x i8> <i8 9, i8 2>', '<2 x i8> <i8 9, i8 2>'])(
  'a result of %s for four lanes gives no verdict',
  async (value) => {
    const checked = await builtinChecker({}).check(returning('<4 x i8> <i8 1, i8 2, i8 3, i8 4>'), returning(value));
    expect(checked).toEqual({ result: 'unknown', why: 'the built-in judge has no verdict on IR that is not valid' });
  },
);
