// Ranking signals from how few regression tests reach a block.
import { TestRows } from '../../../toolchain/coverage/test-rows';
import type { Observations } from '../observations';
import { valuesOf, type Signal } from './signal';
import { guiltyBlocks } from './steps';
import { onlyChecks } from './verifier';

const rowsOf = ({ rarity, counts }: Observations) => new TestRows(rarity!.reachedBy, counts.length);

export const rarity: Signal = (observations) => {
  const { rarity } = observations;
  if (!rarity) return undefined;
  const { name, tests } = rarity;
  const reached = rowsOf(observations).counts();
  // Few tests make a verifier complain.
  const isCheck = onlyChecks(observations);
  // Below a hundredth of the tests, fewer says little more.
  const floor = 1 + tests / 100;
  return {
    values: reached.map((count, block) => (isCheck(block) ? 0 : -Math.log((count + floor) / (tests + floor)))),
    reason: (block) =>
      reached[block]! <= tests / 4
        ? `line ${observations.locations[block]!.line} is reached by ${reached[block]} of a sample of ${tests} ${name} tests`
        : undefined,
  };
};

const ofRarity = (observations: Observations) => rarity(observations, new Map());

const closestTests = 10;

/**
 * The tests that share most of the failing run's rare code are about the same feature. Rare code that they lack is more
 * often an accident of the reproducer.
 */
export const similarTests: Signal = (observations, earlier) => {
  const { rarity, layers } = observations;
  if (!rarity) return undefined;
  const rows = rowsOf(observations);
  const guilty = guiltyBlocks(observations);
  const shared = rows.totals(
    (earlier.get('rarity') ?? ofRarity(observations)!).values.map((weight, block) =>
      layers[block] && guilty?.[block] !== 0 ? weight : 0,
    ),
  );
  const byLikeness = Array.from(shared.keys()).sort((a, b) => shared[b]! - shared[a]!);
  const closest = byLikeness.slice(0, Math.min(closestTests, rarity.tests));
  return { values: rows.counts(closest).map((count) => count / closest.length) };
};

/** Blocks that the very same tests reach mostly follow from one decision, so each of many says less than one alone. */
export const alikeBlocks: Signal = (observations) => {
  if (!observations.rarity) return undefined;
  const rows = rowsOf(observations).keys();
  const sizes = new Map<string, number>();
  for (const row of rows) sizes.set(row, (sizes.get(row) ?? 0) + 1);
  return { values: valuesOf(rows.length, (block) => Math.log(sizes.get(rows[block]!)!)) };
};
