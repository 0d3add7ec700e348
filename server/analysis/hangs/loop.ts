// Finds the loop of a compile that does not end, from samples of its stack.
import type { StackSample } from '../../toolchain/coverage/types';

/** Enough for the samples to show a loop, and about a second's work. */
export const sampledBlocks = 64 * 2 ** 21;
/** More than a whole pipeline spends on a byte of IR. */
export const blocksPerByte = 10_000;
const [fewestSamples, recentSamples] = [4, 8];

const isIn = ({ frames }: StackSample, name: string) => frames.some((frame) => frame.function === name);

/** A sample ends where the chain of frames enters code that is not instrumented, which can be at once. */
function informative(samples: StackSample[]): StackSample[] {
  const depths = samples.map(({ frames }) => frames.length).sort((a, b) => a - b);
  return samples.filter(({ frames }) => frames.length > 0 && frames.length * 2 >= depths[depths.length >> 1]!);
}

/** The innermost function that the latest samples share, and the time since which the compiler has been in it. */
export function loopIn(all: StackSample[]): { function: string; place: string; since: number } | undefined {
  const samples = informative(all);
  const recent = samples.slice(-recentSamples);
  if (recent.length < fewestSamples) return undefined;
  const frames = recent.at(-1)!.frames.filter((frame) => recent.every((sample) => isIn(sample, frame.function)));
  const [looping] = frames;
  // A pass manager is on every stack, so it says nothing of where the time goes.
  if (!looping || /PassManager|PassAdaptor|PassModel|^execute_(one_)?pass|^main$/.test(looping.function))
    return undefined;
  const pass = frames
    .map((frame) => /^(?!\w*(?:Manager|Adaptor))(\w+Pass)::run$/.exec(frame.function)?.[1])
    .find(Boolean);
  return {
    function: looping.function,
    place: pass && !looping.function.startsWith(pass) ? `${looping.function} of ${pass}` : looping.function,
    since: samples.findLast((sample) => !isIn(sample, looping.function))?.time ?? 0,
  };
}

/** Whether every sample after this time lies in the function. */
export function staysIn(name: string, all: StackSample[], since: number): boolean {
  const late = informative(all).filter(({ time }) => time > since);
  return late.length > 0 && late.every((sample) => isIn(sample, name));
}

/** The deepest of the latest samples. */
export const stackOfLoop = (all: StackSample[]) =>
  all
    .slice(-recentSamples)
    .toSorted((a, b) => a.frames.length - b.frames.length)
    .at(-1)?.frames ?? [];
