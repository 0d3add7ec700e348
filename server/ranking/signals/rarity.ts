import { bestInFunction, valuesOf, type Signal } from './signal';

export const rarity: Signal = ({ rarity, counts }) => {
  if (!rarity) return undefined;
  const { name, tests, reached } = rarity;
  // Below a hundredth of the tests, fewer says little more.
  const floor = 1 + tests / 100;
  return {
    values: valuesOf(counts.length, (block) => -Math.log((reached[block]! + floor) / (tests + floor))),
    reason: (block) =>
      block < counts.length && reached[block]! <= tests / 4
        ? `reached by ${reached[block]} of ${tests} ${name} tests`
        : undefined,
  };
};

/** A function that meets an unusual case may mishandle it in any of its lines. */
export const rareFunctions: Signal = (observations) => {
  const ofBlocks = rarity(observations);
  return ofBlocks && { values: bestInFunction(observations, ofBlocks.values) };
};
