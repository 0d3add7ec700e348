// Tells a hang from a slow compile. This is the only place that decides it.
import { setTimeout } from 'node:timers/promises';
import { diagnostic } from '../../base/diagnostics';
import type { Toolchain } from '../../toolchain/types';
import { detectHang } from '../judges/hang';
import { reopened, type Attempt, type Uncompiled } from '../reproduce/attempt';
import type { Session } from '../session';
import type { Compilation, Compiled } from '../stages/types';
import { findIterations } from './iterations';
import { blocksPerByte, loopIn, sampledBlocks } from './loop';

/** Assertions and coverage together, on the inputs that they slow most. */
const worstSlowdown = 100;
/** The multiple of the time limit that a compile gets where there is no uninstrumented tool to measure it with. */
const limitsWithoutMeasure = 3;
/** After this share of the time limit, the uninstrumented tool starts too. */
const headStart = 0.04;
/** Twice the number at which SimplifyCFG gives up by itself. */
const endlessIterations = 2000;

const ranOut = (compiled: Compiled | undefined) => compiled?.process.stopped === 'time';

/**
 * Compiles it. A compile hangs if its code keeps coming back to the same state, or if it outlasts the time limit even
 * without instrumentation. One that is only slow comes back with a session that has a longer limit.
 */
export async function compileOrHang(setup: Uncompiled): Promise<Attempt> {
  const { chain, session } = setup;
  const { runner, options, timeoutSeconds } = session;
  // On so small an input, a compile that outlasts the samples is most likely in a loop.
  const isSampled = chain.first.probe?.slow === false && blocksPerByte * chain.first.input.length <= sampledBlocks;
  const running = chain.whole.compile(isSampled ? { probe: { coverage: true, blockLimit: sampledBlocks } } : {});
  const early = await Promise.race([running, setTimeout(1000 * headStart * timeoutSeconds, undefined, { ref: false })]);
  if (early && !ranOut(early)) return { ...setup, compiled: early };

  const needless = new AbortController();
  let started: Promise<Compiled | undefined> | undefined;
  const uninstrumented = () =>
    (started ??= compileUninstrumented(setup, { ...session, runner: runner.until(needless.signal) }));
  if (runner.jobs > 1) uninstrumented().catch(() => {});
  try {
    let compiled = await running;
    if (!ranOut(compiled)) return { ...setup, compiled };
    const hasLoop = loopIn(compiled.sampled()) !== undefined;
    // A limit that the user has named is always waited for.
    const seeksCycle = hasLoop && options.timeoutSeconds === undefined && !compiled.lastStage;
    if (!isSampled && seeksCycle && !ranOut(await uninstrumented()) && (await cyclesInOneFunction(setup, compiled)))
      return { ...setup, compiled: { ...compiled, isCycle: true }, isSeenTwice: true };
    // Code that is not instrumented counts no blocks, so it has had the whole time.
    if (isSampled && compiled.coverage?.timing?.end === sampledBlocks) {
      const isCycle = seeksCycle && (await cycles(chain.first, compiled));
      if (isCycle || (hasLoop && ranOut(await uninstrumented())))
        return { ...setup, compiled: { ...compiled, isCycle }, isSeenTwice: true };
      compiled = await chain.whole.compile({});
    }
    return (ranOut(compiled) && (await withLongerLimit(setup, await uninstrumented()))) || { ...setup, compiled };
  } finally {
    needless.abort();
    await started?.catch(() => {});
  }
}

async function cycles(compilation: Compilation, long: Compiled): Promise<boolean> {
  const repeated = await findIterations(compilation, long);
  return !!repeated?.isCycle && repeated.count >= endlessIterations;
}

/** A large input is too much to trace, but the function that the compile is stuck in may not be. */
async function cyclesInOneFunction({ chain, session }: Uncompiled, compiled: Compiled): Promise<boolean> {
  const diagnosis = await detectHang(chain.first, compiled, session);
  const narrowed = diagnosis && 'judge' in diagnosis && (await chain.first.narrow?.(diagnosis.judge));
  return (
    !!narrowed && cycles(narrowed, await narrowed.compile({ probe: { coverage: true, blockLimit: sampledBlocks } }))
  );
}

/** Undefined unless the compile ends when it gets the time that instrumentation may cost. */
async function withLongerLimit(setup: Uncompiled, plain: Compiled | undefined): Promise<Attempt | undefined> {
  const limit = setup.session.timeoutSeconds;
  const timeoutSeconds =
    plain?.output === undefined ? limitsWithoutMeasure * limit : (worstSlowdown * plain.process.milliseconds) / 1000;
  if (!isInstrumented(setup.toolchain) || ranOut(plain) || timeoutSeconds <= limit) return undefined;
  setup.session.host.progress({ stage: 'Telling a slow compile from a hang' });
  const ended = await setup.chain.whole.compile({ timeoutSeconds, probe: { bare: true } });
  if (ranOut(ended)) return undefined;
  const seconds = Math.ceil(ended.process.milliseconds / 1000);
  const session = { ...setup.session, timeoutSeconds: Math.max(limit, 3 * seconds) };
  const chain = (await reopened({ ...setup, session }))!;
  // A crash needs its stack.
  const compiled = ended.crash ? await chain.whole.compile({}) : ended;
  return { ...setup, session, chain, compiled, diagnostics: [diagnostic('slow-compile', { seconds })] };
}

const isInstrumented = ({ tools }: Toolchain) => Object.values(tools).some((tool) => tool?.instrumentation);

async function compileUninstrumented(setup: Uncompiled, session: Session) {
  const toolchain = isInstrumented(setup.toolchain) && (await session.compilers.uninstrumented(setup.toolchain));
  const chain = toolchain ? await reopened({ ...setup, toolchain, session }) : undefined;
  return chain?.whole.compile({});
}
