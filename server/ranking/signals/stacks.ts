import type { Observations, ObservedStack } from '../observations';
import { nearMarks, type Mark, type Signal } from './signal';

const perFrame = 0.7;
const halfwayLines = 8;

/** The calls on the stacks, weaker the further out they are. Support code and headers only pass the blame on. */
function callSites({ layers, locations }: Observations, stacks: ObservedStack[], reasons: Mark['reasons']): Mark[] {
  const strengths = new Map<number, number>();
  for (const { frames } of stacks) {
    frames
      .filter((block) => layers[block]! > 0 && !locations[block]!.path.endsWith('.h'))
      .forEach((block, depth) => strengths.set(block, Math.max(strengths.get(block) ?? 0, perFrame ** depth)));
  }
  return [...strengths].map(([block, strength]) => ({ block, strength, reasons }));
}

export const failureStack: Signal = (observations) => {
  const { stacks, kind } = observations;
  if (!stacks?.length) return undefined;
  const reasons: Mark['reasons'] = [`on the stack of the ${kind}`, `the ${kind}'s stack passes through this function`];
  return nearMarks(observations, callSites(observations, stacks, reasons), halfwayLines);
};

export const changeStacks: Signal = (observations) => {
  const { changes, differences } = observations;
  if (!changes?.length) return undefined;
  const guilty = differences?.find((step) => step.guilty)?.blocks;
  const reasons: Mark['reasons'] = ['changes the code being compiled', 'this function changes the code being compiled'];
  const marks = callSites(observations, changes, reasons).filter(({ block }) => !guilty || guilty[block]);
  return nearMarks(observations, marks, halfwayLines);
};
