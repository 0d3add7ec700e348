import { expect, test } from 'vitest';
import { withLocalsNumbered } from '../../../server/ir/text';

const loop = (block, value, { step = 1, operand = value, text = '%a' } = {}) => `@text = constant [2 x i8] c"${text}"
${block}:
  %${value} = add i32 %${operand}, ${step}
  br label %${block}`;

test('only the names of values and blocks make no difference', () => {
  const code = withLocalsNumbered(loop('again', 'x'));
  expect(withLocalsNumbered(loop('"once more"', 'x.neg12'))).toBe(code);
  for (const other of [{ step: 2 }, { operand: 'y' }, { text: '%b' }]) {
    expect(withLocalsNumbered(loop('again', 'x', other))).not.toBe(code);
  }
});
