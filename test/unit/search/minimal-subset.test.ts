import fc from 'fast-check';
import { expect, test } from 'vitest';
import { minimalSubset } from '../../../server/analysis/search/minimal-subset';

const items = Array.from(Array(200).keys());

test('the items that fail together are found, each in a number of trials that is logarithmic', async () => {
  const finds = async (needed) => {
    let trials = 0;
    const fails = async (chosen) => ++trials > 0 && needed.every((it) => chosen.includes(it));
    expect(await minimalSubset(items, fails)).toEqual(needed);
    expect(trials).toBeLessThanOrEqual(9 * needed.length);
    if (needed.length > 1) expect(await minimalSubset(items, fails, { most: 1 })).toBeUndefined();
  };
  await fc.assert(fc.asyncProperty(fc.subarray(items, { minLength: 1, maxLength: 3 }), finds), { seed: 1 });
});
