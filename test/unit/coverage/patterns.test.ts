import { expect, it } from 'vitest';
import { patternFinder } from '../../../server/toolchain/coverage/patterns';

const text = `/* Not a (simplify pattern. */
(match (single_bit @0)
 (lshift integer_onep @0))

(if (flag_fast)
 (for op (min max)
  (simplify
   (op (negate @0)
       (negate @1)) /* :-) */
   (if (useless (")"))
    @0))))

(simplify (bit_not @0)
#if GIMPLE
 (if (a)
#else
 (if (b)
#endif
  @0))
(simplify (abs @0) @0)
`;
const at = patternFinder({ path: 'gcc/match.pd', hash: '', lines: text.split('\n') })!;

it.each([
  [3, 'match (single_bit @0)', 2, 3],
  [5, '(op (negate @0) (negate @1))', 7, 11],
  [11, '(op (negate @0) (negate @1))', 7, 11],
  [19, '(bit_not @0)', 13, 19],
  [20, '(abs @0)', 20, 20],
])('puts line %i into the pattern %s', (inside, name, line, endLine) => {
  expect(at(inside)).toEqual({ name, line, endLine });
});

it('finds no pattern after the last, or in another kind of file', () => {
  expect(at(21)).toBeUndefined();
  expect(patternFinder({ path: 'gcc/fold-const.cc', hash: '', lines: text.split('\n') })).toBeUndefined();
});
