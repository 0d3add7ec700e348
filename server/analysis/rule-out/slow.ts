import { setTimeout } from 'node:timers/promises';
import type { Compiled } from '../stages/types';
import { findRounds } from '../judges/rounds';
import { loopIn, sampledBlocks, showsLoopsEarly } from '../judges/hang';
import type { Session } from '../session';
import { isInstrumented, plainToolchain } from '../../components/llvm/uninstrumented';
import { reopened, type Attempt, type Uncompiled } from '../reproduce/attempt';

/** Assertions and coverage together, on the inputs that they slow most. */
const worstSlowdown = 100;
/** Where there is no plain tool to measure the input with. */
const blindPatience = 3;
/** After this share of the time limit, the plain tool starts beside the instrumented one. */
const headStart = 0.04;
/** Twice the number at which SimplifyCFG gives up by itself. */
const endlessRounds = 2000;

/** Compiles it. One that runs out of time is tried again for longer, where instrumentation may be all that slows it. */
export async function compilePatiently(setup: Uncompiled, session: Session): Promise<Attempt> {
  const { whole, first } = setup.chain;
  const { assumeHang, runner, options } = session;
  // A limit that the user has named is always waited for.
  const seeksCycle = options.timeoutSeconds === undefined;
  const isSampled = showsLoopsEarly(first) && (seeksCycle || assumeHang !== undefined);
  const running = whole.compile(isSampled ? { probe: { coverage: true, blockLimit: sampledBlocks } } : {});
  const waited = setTimeout(1000 * headStart * session.timeoutSeconds, undefined, { ref: false });
  const early = await Promise.race([running, waited]);
  if (early && !ranOut(early)) return { ...setup, compiled: early };
  if (!isSampled) return waitOut(setup, running, compilePlainly(setup, session), session);

  const needless = new AbortController();
  let started: Promise<Compiled | undefined> | undefined;
  const plain = () => (started ??= compilePlainly(setup, { ...session, runner: runner.until(needless.signal) }));
  // It is awaited below, which may be after it has failed.
  const beside = runner.jobs > 1 ? plain().catch(() => {}) : undefined;
  const endedAs = async (compiled: Compiled) => {
    needless.abort();
    await beside;
    return { ...setup, compiled };
  };

  const sampled = await running;
  if (!ranOut(sampled)) return endedAs(sampled);
  // Code that is not instrumented counts no blocks, so it has had the whole time.
  if (sampled.coverage?.timing?.end !== sampledBlocks) return waitOut(setup, running, plain(), session);
  const loop = loopIn(sampled.sampled());
  const rounds = loop && seeksCycle && !sampled.lastStage ? await findRounds(first, sampled) : undefined;
  if (rounds?.isCycle && rounds.count >= endlessRounds) return endedAs({ ...sampled, isCycle: true });
  const inFull = () => waitOut(setup, whole.compile({}), plain(), session);
  if (!loop || !assumeHang) return inFull();
  // One tool at a time waits for the limit, which leaves a core to the search.
  assumeHang(
    loop.place,
    plain().then(async (compiled) => ranOut(compiled) || ranOut((await inFull()).compiled)),
  );
  return { ...setup, compiled: sampled, isHangAssumed: true };
}

const ranOut = (compiled: Compiled | undefined) => compiled?.process.stopped === 'time';

async function waitOut(
  setup: Uncompiled,
  running: Promise<Compiled>,
  plainly: Promise<Compiled | undefined>,
  session: Session,
): Promise<Attempt> {
  const { chain, toolchain } = setup;
  const limit = session.timeoutSeconds;
  const [compiled, plain] = await Promise.all([running, plainly]);
  const attempt = { ...setup, compiled };
  if (!isInstrumented(toolchain) || !ranOut(compiled) || ranOut(plain)) return attempt;
  const timeoutSeconds =
    plain?.output === undefined ? blindPatience * limit : (worstSlowdown * plain.process.milliseconds) / 1000;
  if (timeoutSeconds <= limit) return attempt;

  session.host.progress({ stage: 'Telling a slow compile from a hang' });
  const patient = await chain.whole.compile({ timeoutSeconds, probe: { bare: true } });
  if (ranOut(patient)) return attempt;
  const seconds = Math.ceil(patient.process.milliseconds / 1000);
  session.timeoutSeconds = Math.max(limit, 3 * seconds);
  session.notes.add(`The instrumented compiler is slow on this input, and takes ${seconds} s. It does not hang.`);
  // A crash needs its stack.
  return { ...setup, compiled: patient.crash ? await chain.whole.compile({}) : patient };
}

async function compilePlainly(setup: Uncompiled, session: Session) {
  if (!isInstrumented(setup.toolchain)) return undefined;
  const toolchain = await plainToolchain(setup.toolchain, session.runner);
  const chain = toolchain && (await reopened({ ...setup, toolchain }, session));
  return chain?.whole.compile({});
}
