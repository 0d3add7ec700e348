import { expect, it } from 'vitest';
import { Paced } from '../../../extension/shell/paced';

it('skips what is overtaken during a slow showing, and never the last value', async () => {
  const shown: number[] = [];
  const paced = new Paced<number>(async (value) => {
    shown.push(value);
    if (value === 1) [2, 3, 4].forEach((next) => paced.push(next));
  });
  paced.push(1);
  await paced.settled();
  await paced.settled();
  expect(shown).toEqual([1, 4]);
});
