import type { Observations } from '../observations';
import { bestInFunction, valuesOf, type Signal } from './signal';
import { guiltyBlocks } from './steps';
import { onlyChecks } from './verifier';

type Rarity = NonNullable<Observations['rarity']>;

const rowWordsOf = ({ reachedBy }: Rarity, { counts }: Observations) => reachedBy.length / counts.length;

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** For each block, how many of the tests reach it. `among` is a row that chooses some of them. */
function countReaching(rarity: Rarity, observations: Observations, among?: Uint32Array): Float32Array {
  const words = rowWordsOf(rarity, observations);
  return valuesOf(observations.counts.length, (block) => {
    let count = 0;
    for (let at = 0; at < words; at++) count += bitsIn(rarity.reachedBy[block * words + at]! & (among?.[at] ?? -1));
    return count;
  });
}

export const rarity: Signal = (observations) => {
  const { rarity } = observations;
  if (!rarity) return undefined;
  const { name, tests } = rarity;
  const reached = countReaching(rarity, observations);
  // Few tests make a verifier complain.
  const isCheck = onlyChecks(observations);
  // Below a hundredth of the tests, fewer says little more.
  const floor = 1 + tests / 100;
  return {
    values: reached.map((count, block) => (isCheck(block) ? 0 : -Math.log((count + floor) / (tests + floor)))),
    reason: (block) =>
      reached[block]! <= tests / 4 ? `reached by ${reached[block]} of ${tests} ${name} tests` : undefined,
  };
};

/** A function that meets an unusual case may mishandle it in any of its lines. */
export const rareFunctions: Signal = (observations) => {
  const ofBlocks = rarity(observations);
  return ofBlocks && { values: bestInFunction(observations, ofBlocks.values) };
};

const closestTests = 10;

/**
 * The tests that share most of the failing run's rare code are about the same feature. Rare code that they lack is more
 * often an accident of the reproducer.
 */
export const similarTests: Signal = (observations) => {
  const { rarity: observed, layers } = observations;
  if (!observed) return undefined;
  const words = rowWordsOf(observed, observations);
  const guilty = guiltyBlocks(observations);
  const shared = new Float64Array(32 * words);
  rarity(observations)!.values.forEach((weight, block) => {
    if (!layers[block] || guilty?.[block] === 0) return;
    for (let at = 0; at < words; at++) {
      for (let bits = observed.reachedBy[block * words + at]!; bits; bits &= bits - 1) {
        shared[32 * at + 31 - Math.clz32(bits & -bits)]! += weight;
      }
    }
  });
  const chosen = Math.min(closestTests, observed.tests);
  const closest = new Uint32Array(words);
  const byLikeness = Array.from(shared.keys()).sort((a, b) => shared[b]! - shared[a]!);
  for (const test of byLikeness.slice(0, chosen)) closest[test >> 5]! |= 1 << test;
  return { values: countReaching(observed, observations, closest).map((count) => count / chosen) };
};

/** Blocks that the very same tests reach mostly follow from one decision, so each of many says less than one alone. */
export const alikeBlocks: Signal = (observations) => {
  const { rarity, counts } = observations;
  if (!rarity) return undefined;
  const words = rowWordsOf(rarity, observations);
  const bytes = Buffer.from(rarity.reachedBy.buffer, rarity.reachedBy.byteOffset, rarity.reachedBy.byteLength);
  const rows = Array.from(counts, (_, block) => bytes.toString('latin1', 4 * words * block, 4 * words * (block + 1)));
  const sizes = new Map<string, number>();
  for (const row of rows) sizes.set(row, (sizes.get(row) ?? 0) + 1);
  return { values: valuesOf(rows.length, (block) => Math.log(sizes.get(rows[block]!)!)) };
};
