import { setTimeout } from 'node:timers/promises';
import type { Compiled } from '../../compilers/types';
import { sampleLoop, showsLoopsEarly } from '../../judges/hang';
import type { Session } from '../../session';
import { isInstrumented, plainToolchain } from '../../toolchain/plain';
import { reopened, type Attempt, type Uncompiled } from '../attempt';

/** Assertions and coverage together, on the inputs that they slow most. */
const worstSlowdown = 100;
/** Where there is no plain tool to measure the input with. */
const blindPatience = 3;
/** After this share of the time limit, the plain tool starts beside the instrumented one. */
const headStart = 0.04;

/** Compiles it. One that runs out of time is tried again for longer, where instrumentation may be all that slows it. */
export async function compilePatiently(setup: Uncompiled, session: Session): Promise<Attempt> {
  const running = setup.chain.whole.compile({});
  const waited = setTimeout(1000 * headStart * session.timeoutSeconds, undefined, { ref: false });
  const early = await Promise.race([running, waited]);
  if (early && early.process.stopped !== 'time') return { ...setup, compiled: early };
  const verdict = waitOut(setup, running, session);
  if (early || !session.assumeHang || !showsLoopsEarly(setup.chain.first)) return verdict;

  // The two compiles that wait for the time limit must not keep the search from its jobs.
  session.runner.addJobsUntil(verdict, 2);
  const looping = await Promise.race([verdict.then(() => undefined), sampleLoop(setup.chain.whole)]);
  if (!looping) return verdict;
  session.assumeHang(
    looping.place,
    verdict.then(({ compiled }) => compiled.process.stopped === 'time'),
  );
  return { ...setup, compiled: looping.compiled };
}

async function waitOut(setup: Uncompiled, running: Promise<Compiled>, session: Session): Promise<Attempt> {
  const { chain, toolchain } = setup;
  const limit = session.timeoutSeconds;
  const needsPlain = isInstrumented(toolchain);
  const [compiled, plain] = await Promise.all([running, needsPlain ? compilePlainly(setup, session) : undefined]);
  const attempt = { ...setup, compiled };
  if (!needsPlain || compiled.process.stopped !== 'time' || plain?.process.stopped === 'time') return attempt;
  const timeoutSeconds =
    plain?.output === undefined ? blindPatience * limit : (worstSlowdown * plain.process.milliseconds) / 1000;
  if (timeoutSeconds <= limit) return attempt;

  session.host.progress({ stage: 'Telling a slow compile from a hang' });
  const patient = await chain.whole.compile({ timeoutSeconds, probe: { bare: true } });
  if (patient.process.stopped === 'time') return attempt;
  const seconds = Math.ceil(patient.process.milliseconds / 1000);
  session.timeoutSeconds = Math.max(limit, 3 * seconds);
  session.notes.add(`The instrumented compiler is slow on this input, and takes ${seconds} s. It does not hang.`);
  // A crash needs its stack.
  return { ...setup, compiled: patient.crash ? await chain.whole.compile({}) : patient };
}

async function compilePlainly(setup: Uncompiled, session: Session) {
  const toolchain = await plainToolchain(setup.toolchain, session.runner);
  const chain = toolchain && (await reopened({ ...setup, toolchain }, session));
  return chain?.whole.compile({});
}
