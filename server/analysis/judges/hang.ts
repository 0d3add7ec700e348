import type { Compilation, Compiled, Variant } from '../stages/types';
import type { StackSample } from '../../toolchain/coverage/types';
import { otherFailure, type Diagnose, type Judge } from './judge';

const leastBlocks = 12_000_000;
/** The runtime takes no samples after this many. */
export const sampledBlocks = 64 * 2 ** 21;
/** More than a whole pipeline spends on a byte of IR. */
const blocksPerByte = 10_000;
const [fewestSamples, recentSamples] = [4, 8];

export const detectHang: Diagnose = async (compilation, compiled, session) => {
  if (compiled.process.stopped !== 'time') return undefined;
  // Waiting out the whole limit in every trial would take minutes, so trials get less where the input is small.
  const withoutSteps = await compilation.compile({ steps: [], probe: { coverage: compilation.probe?.slow === false } });
  const limit = session.timeoutSeconds;
  const timeoutSeconds = Math.min(limit, Math.max(limit / 5, 1, (20 * withoutSteps.process.milliseconds) / 1000));
  const loop = loopIn(compiled.sampled());
  const where = loop ? `, in ${loop.place}` : '';
  const summary = compiled.isCycle
    ? `The compiler does not finish${where}: it keeps coming back to the same code.`
    : `The compiler does not finish within ${limit} s${where}.`;
  const blockLimitFor = (share: number) =>
    Math.max(leastBlocks, Math.round(200 * share * (withoutSteps.coverage?.timing?.end ?? 0)));

  /** A run that has settled in the same function need not be waited for. */
  const endedByCount = async (current: Compilation, variant: Variant): Promise<Compiled | undefined> => {
    const blocks = Math.max(3 * leastBlocks, 4 * (loop?.since ?? 0), blocksPerByte * current.input.length);
    const { bare, blockLimit: ownLimit } = variant.probe ?? {};
    if (!loop || bare || ownLimit || current.probe?.slow !== false || blocks > sampledBlocks) return undefined;
    const run = await current.compile({ timeoutSeconds, ...variant, probe: { ...variant.probe, blockLimit: blocks } });
    const ranOutOfTime = (run.sampled().at(-1)?.time ?? 0) < 0.9 * blocks;
    if (!run.process.stopped || ranOutOfTime) return run;
    const late = informative(run.sampled()).filter(({ time }) => time > blocks / 2);
    return late.length > 0 && late.every((sample) => isIn(sample, loop.function)) ? run : undefined;
  };

  const judge: Judge = {
    kind: 'hang',
    failure: { kind: 'hang', signature: 'hang', summary, stack: [] },
    blockLimit: blockLimitFor(1),
    forPart: (share) => ({ ...judge, blockLimit: blockLimitFor(share) }),
    async trial(current, variant) {
      const compiled =
        (await endedByCount(current, variant)) ?? (await current.compile({ timeoutSeconds, ...variant }));
      if (compiled.output !== undefined) return { outcome: 'pass', summary: 'The compile finishes.', compiled };
      if (compiled.process.stopped === 'time') return { outcome: 'fail', summary, compiled };
      return { ...otherFailure(compiled), compiled };
    },
  };
  return { judge };
};

/** Whether the input is so small that a compile which outlasts the samples has most likely gone astray. */
export const showsLoopsEarly = ({ probe, input }: Compilation) =>
  probe?.slow === false && blocksPerByte * input.length <= sampledBlocks;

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
