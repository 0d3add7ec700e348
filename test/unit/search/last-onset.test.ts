import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lastOnset } from '../../../server/analysis/search/last-onset';

const onsets = fc.integer({ min: 1, max: 2000 }).chain((count) => fc.tuple(fc.constant(count), fc.nat(count)));

test('the onset is found exactly, in trials that grow with the log of its distance from the end', async () => {
  const finds = async ([count, onset]) => {
    let trials = 0;
    expect(await lastOnset(count, async (point) => ++trials > 0 && point >= onset)).toEqual([onset, onset]);
    expect(trials).toBeLessThanOrEqual(2 * Math.log2(count - onset + 1) + 3);
  };
  await fc.assert(fc.asyncProperty(onsets, finds), { seed: 1 });
});

test('points that cannot be told widen the answer, and it still holds the onset', async () => {
  const holdsIt = async ([count, onset], from, length) => {
    const holdsAt = async (point) => (point >= from && point < from + length ? undefined : point >= onset);
    const [first, last] = await lastOnset(count, holdsAt);
    return first <= onset && onset <= last;
  };
  await fc.assert(fc.asyncProperty(onsets, fc.nat(2000), fc.nat(200), holdsIt), { seed: 1 });
});

test('an early complaint that goes away again is not taken for the cause', async () => {
  expect(await lastOnset(100, async (point) => (point >= 10 && point < 60) || point >= 90)).toEqual([90, 90]);
});
