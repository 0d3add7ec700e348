import fc from 'fast-check';
import { expect, test } from 'vitest';
import { repeatingEnd } from '../../../server/analysis/hangs/repeats';

const seeded = { seed: 17, numRuns: 200 };
const letters = (options) => fc.array(fc.constantFrom('a', 'b', 'c'), options);

test('the repeating part is found behind any start, even where its last round is cut short', () => {
  const lists = fc.tuple(letters({ maxLength: 20 }), letters({ maxLength: 6 }), fc.nat(6));
  fc.assert(
    fc.property(lists, ([head, body, cut]) => {
      const round = ['round', ...body];
      const items = [...head, 'last', ...Array(8).fill(round).flat(), ...round.slice(0, cut)];
      expect(repeatingEnd(items, 8)).toEqual({ start: head.length + 1, period: round.length });
    }),
    seeded,
  );
});

test.each(['', 'abab', 'ababac', 'aaabc'])('"%s" does not end in three equal parts', (text) => {
  expect(repeatingEnd([...text], 3)).toBeUndefined();
});
