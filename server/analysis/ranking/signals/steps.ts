// Ranking signals from the passes that the failure needs.
import type { BlockFlags, Observations } from '../observations';
import { valuesOf, type Signal } from './signal';

export const guiltyBlocks = ({ differences }: Observations): BlockFlags | undefined =>
  differences?.find((step) => step.guilty)?.blocks;

/** The paper's evidence: the block's running depends on a causal step. */
export const causalSteps: Signal = ({ differences, locations }) => {
  if (!differences) return undefined;
  // The guilty steps come first.
  const stepOf = (block: number) => differences.find(({ blocks }) => blocks[block]);
  return {
    values: valuesOf(locations.length, (block) => (stepOf(block) ? 1 : 0)),
    reason(block) {
      const step = stepOf(block);
      return step && `runs as part of ${step.name}, ${step.guilty ? 'the guilty step' : 'which prepares the input'}`;
    },
  };
};

/** The share of a file's running code that runs for the guilty step. It is near 1 for the step's own files. */
export const guiltyFile: Signal = (observations) => {
  const { counts, locations } = observations;
  const guilty = guiltyBlocks(observations);
  if (!guilty) return undefined;
  if (observations.differences![0]!.sharesFiles) return { values: new Float32Array(guilty) };
  const files = new Map<string, { all: number; guilty: number }>();
  const tallies = locations.slice(0, counts.length).map(({ path }, block) => {
    const tally = files.get(path) ?? { all: 0, guilty: 0 };
    if (tally.all++ === 0) files.set(path, tally);
    tally.guilty += guilty[block]!;
    return tally;
  });
  return { values: valuesOf(counts.length, (block) => tallies[block]!.guilty / tallies[block]!.all) };
};
