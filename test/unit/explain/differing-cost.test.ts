import { expect, test } from 'vitest';
import { differingCosts } from '../../../server/components/llvm-opt/explain/differing-cost';

test('of the last loop, the instruction whose two costs differ is named', () => {
  const printed = `LV: Checking a loop in 'earlier' from in.ll
LV: Found an estimated cost of 9 for VF 4 For instruction:   %old = add i32 %a, %b
Cost of 1 for VF 4: WIDEN ir<%old> = add ir<%a>, ir<%b>
LV: Checking a loop in 'f' from in.ll
LV: Found an estimated cost of 1 for VF 4 For instruction:   %sum = add i32 %a, %b
LV: Found an estimated cost of 6 for VF 4 For instruction:   %product = mul i32 %sum, %b
Cost of 1 for VF 4: WIDEN ir<%sum> = add ir<%a>, ir<%b>
Cost of 2 for VF 4: WIDEN ir<%product> = mul ir<%sum>, ir<%b>
Cost of 6 for VF 8: WIDEN ir<%product> = mul ir<%sum>, ir<%b>
`;
  expect(differingCosts(printed)).toEqual([
    { factor: '4', text: '%product = mul i32 %sum, %b', legacy: 6, planned: 2 },
  ]);
});
