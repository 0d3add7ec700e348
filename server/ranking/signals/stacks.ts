import type { Observations, ObservedStack } from '../observations';
import { isHeader } from './code';
import { nearMarks, recency, type Mark, type Signal } from './signal';
import { guiltyBlocks } from './steps';
import { failedCheckTime } from './verifier';

const perFrame = 0.7;
const halfwayLines = 8;

/** The calls on the stacks, weaker the further out they are. Support code and headers only pass the blame on. */
function callSites({ layers, locations }: Observations, stacks: ObservedStack[], reasons: Mark['reasons']): Mark[] {
  const strengths = new Map<number, number>();
  for (const frames of stacks) {
    frames
      .filter((block) => layers[block]! > 0 && !isHeader(locations[block]!))
      .forEach((block, depth) => strengths.set(block, Math.max(strengths.get(block) ?? 0, perFrame ** depth)));
  }
  return [...strengths].map(([block, strength]) => ({ block, strength, reasons }));
}

/** Closeness to the crash or hang, in three equal parts: by line, by file and in time. */
export const failureStack: Signal = (observations) => {
  const { stacks, kind, locations } = observations;
  if (!stacks?.length || failedCheckTime(observations) !== undefined) return undefined;
  const reasons: Mark['reasons'] = [`on the stack of the ${kind}`, `the ${kind}'s stack passes through this function`];
  const marks = callSites(observations, stacks, reasons);
  const byLine = nearMarks(observations, marks, halfwayLines);
  const byFile = new Map(marks.toSorted((a, b) => a.strength - b.strength).map((it) => [locations[it.block]!.path, it.strength])); // prettier-ignore
  const inTime = lastToBeReached(observations);
  const values = inTime.map(
    (late, block) => (byLine.values[block]! + (byFile.get(locations[block]!.path) ?? 0) + late) / 3,
  );
  return { values, reason: byLine.reason };
};

/** 1 for the guilty step's newest block at the crash, and less for those that it first reached earlier. */
function lastToBeReached(observations: Observations): Float32Array {
  const { kind, counts, timing } = observations;
  const guilty = guiltyBlocks(observations);
  if (kind !== 'crash' || !timing) return new Float32Array(counts.length);
  return recency(timing.first, (block) => !guilty || guilty[block] === 1);
}

export const changeStacks: Signal = (observations) => {
  const { changes } = observations;
  if (!changes?.length) return undefined;
  const guilty = guiltyBlocks(observations);
  const reasons: Mark['reasons'] = ['changes the code being compiled', 'this function changes the code being compiled'];
  const marks = callSites(observations, changes, reasons).filter(({ block }) => !guilty || guilty[block]);
  return nearMarks(observations, marks, halfwayLines);
};
