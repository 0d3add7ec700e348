// Ranking signals from the stacks of crashes, hangs and changes to the IR.
import { knowsMaker, type Observations, type ObservedStack } from '../observations';
import { decides } from './code';
import { nearMarks, recency, valuesOf, type Mark, type Measured, type Signal } from './signal';
import { guiltyBlocks } from './steps';
import { failedCheckTime } from './verifier';

const halfwayLines = 8;

type Reasons = Mark['reasons'];

const onStackOf = (it: string): Reasons => [`on the stack of ${it}`, `${it}'s stack passes through this function`];

/** The calls on the stacks, weaker the further out they are. */
export function callSites(
  observations: Observations,
  stacks: ObservedStack[],
  reasons: Reasons,
  perFrame = 0.7,
): Mark[] {
  const strengths = new Map<number, number>();
  for (const frames of stacks) {
    frames
      .filter((block) => decides(observations, block))
      .forEach((block, depth) => strengths.set(block, Math.max(strengths.get(block) ?? 0, perFrame ** depth)));
  }
  return [...strengths].map(([block, strength]) => ({ block, strength, reasons }));
}

/** Code that is older than the guilty step was only changed by it, so other steps' calls do not count. */
export function nearGuiltyCalls(observations: Observations, calls: Mark[]): Measured {
  const guilty = guiltyBlocks(observations);
  return nearMarks(observations, guilty ? calls.filter(({ block }) => guilty[block]) : calls, halfwayLines);
}

/** Closeness to the crash or hang, in three equal parts: by line, by file and in time. */
export const failureStack: Signal = (observations) => {
  const { stacks, kind, locations } = observations;
  if (!stacks?.length || knowsMaker(observations) || failedCheckTime(observations) !== undefined) return undefined;
  const marks = callSites(observations, stacks, onStackOf(`the ${kind}`));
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

/** Poison comes of a flag or an operand that the code kept as it made the instruction, rather than of an analysis. */
export const poisonOrigin: Signal = (observations) => {
  const { wrongChange } = observations;
  if (!wrongChange?.bringsPoison) return undefined;
  const calls = callSites(observations, [wrongChange.stack], onStackOf('the wrong change'), 0.5);
  return nearMarks(observations, calls, halfwayLines);
};

/** A verifier runs long after the mistake, so its own stack says nothing. */
export const rejectedOrigin: Signal = (observations) => {
  const { rejectedOrigin } = observations;
  if (!rejectedOrigin) return undefined;
  const made = `the ${observations.kind === 'crash' ? 'rejected' : 'wrong'} code`;
  const reasons: Reasons = [`on the stack that made ${made}`, `this function helped to make ${made}`];
  return nearGuiltyCalls(observations, callSites(observations, [rejectedOrigin], reasons, 0.5));
};

const innerFrames = 2;

/** These drive the pass. Any of their branches can keep it from the failure, so they would look guilty. */
export const outerCallers: Signal = (observations) => {
  const { wrongChange, stacks, locations, counts, kind } = observations;
  // The loop that does not end is one of them.
  if (kind === 'hang') return undefined;
  const callers = (wrongChange?.stack ?? stacks?.[0] ?? [])
    .filter((block) => decides(observations, block))
    .map((block) => locations[block]!.function);
  const outer = new Set(callers.filter((caller) => callers.indexOf(caller) >= innerFrames));
  return { values: valuesOf(counts.length, (block) => Number(outer.has(locations[block]!.function))) };
};
