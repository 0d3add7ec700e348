// Recognises a hang again, as early as its loop allows.
import { diagnostic } from '../../base/diagnostics';
import { blocksPerByte, loopIn, sampledBlocks, stackOfLoop, staysIn } from '../hangs/loop';
import type { Compilation, Compiled, Variant } from '../stages/types';
import { otherFailure, type Diagnose, type Judge } from './judge';

const leastBlocks = 12_000_000;
/** Three samples. */
const hastyBlocks = 6_500_000;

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
    const blocks = Math.max(
      3 * leastBlocks,
      4 * (loop?.since ?? 0),
      Math.min(sampledBlocks, blocksPerByte * current.input.length),
    );
    const { bare, blockLimit: ownLimit } = variant.probe ?? {};
    if (!loop || bare || ownLimit || current.probe?.slow !== false) return undefined;
    const run = await current.compile({ timeoutSeconds, ...variant, probe: { ...variant.probe, blockLimit: blocks } });
    const ranOutOfTime = (run.sampled().at(-1)?.time ?? 0) < 0.9 * blocks;
    if (!run.process.stopped || ranOutOfTime) return run;
    return staysIn(loop.function, run.sampled(), blocks / 2) ? run : undefined;
  };

  const judge: Judge = {
    waitsForLimit: true,
    confirms: true,
    otherCause: diagnostic('slow-to-read'),
    // The samples show where it is.
    hasControl: true,
    stackOf: (run) => stackOfLoop(run.sampled()),
    failure: { kind: 'hang', judge: 'hang', signature: 'hang', summary, stack: [] },
    blockLimit: blockLimitFor(1),
    forPart: (share) => ({ ...judge, blockLimit: blockLimitFor(share), hasty: hastyFor(share) }),
    async trial(current, variant) {
      const compiled =
        (await endedByCount(current, variant)) ?? (await current.compile({ timeoutSeconds, ...variant }));
      if (compiled.output !== undefined) return { outcome: 'pass', summary: 'The compile finishes.', compiled };
      if (compiled.process.stopped === 'time') return { outcome: 'fail', summary, compiled };
      return { ...otherFailure(compiled), compiled };
    },
  };
  /** It takes a run for hanging once that is seen in the same loop, well after the failing run got there. */
  const hastyFor = (share: number): Judge | undefined => {
    const blockLimit = Math.round(4 * share * (loop?.since ?? 0)) + hastyBlocks;
    const trial: Judge['trial'] = async (current, variant) => {
      const compiled = await current.compile({ ...variant, timeoutSeconds: timeoutSeconds / 2, probe: { blockLimit } });
      const isInLoop = compiled.process.stopped === 'time' && staysIn(loop!.function, compiled.sampled().slice(-2), 0);
      if (isInLoop) return { outcome: 'fail', summary, compiled };
      return compiled.output === undefined
        ? judge.trial(current, variant)
        : { outcome: 'pass', summary: 'The compile finishes.', compiled };
    };
    return loop && { ...judge, trial };
  };
  return { judge };
};
