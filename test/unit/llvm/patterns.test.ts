import { expect, test } from 'vitest';
import { patternsAmong, recordsIn } from '../../../server/components/llvm-codegen/isel/patterns';

const records = recordsIn(
  'Toy.td',
  `def toy_pick : SDNode<"ToyISD::PICK", SDTIntBinOp>;
// def : Pat<(toy_pick $a, $b), (OLD $a, $b)>;
let Predicates = [Is64] in {
  def : Pat<(i64 (toy_pick GPR:$a, GPR:$b)),
            (PICK GPR:$a, GPR:$b)>;
}
defm : Pat<(fmaxnum FPR:$a, FPR:$b), (FMAX $a, $b)>;
`,
);

test.each([
  ['t5: i32 = ToyISD::PICK t2, t4', [4]],
  ['%2:fpr = nofpexcept FMAX %0, %1', [7]],
  ['t5: i32 = ToyISD::OTHER t2', []],
  ['%2:gpr = OLD %0', []],
])('the patterns that name %s', (code, lines) => {
  expect(patternsAmong(records, code).map(({ line }) => line)).toEqual(lines);
});

test('a node that many patterns name gets those of its type, or none', () => {
  const many = ['i8', 'i16', 'i32', 'i64', 'i128'].map((type) => `def : Pat<(${type} (pick $a)), (P $a)>;\n`);
  const all = recordsIn('Toy.td', `def pick : SDNode<"ToyISD::PICK", T>;\n${many.join('')}`);
  expect(patternsAmong(all, 't1: i16 = ToyISD::PICK t0').map(({ line }) => line)).toEqual([3]);
  expect(patternsAmong(all, 't1: f32 = ToyISD::PICK t0')).toEqual([]);
});
