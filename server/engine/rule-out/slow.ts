import { dirname, join } from 'node:path';
import { findProgram } from '../../process/find-program';
import type { Session } from '../../session';
import { stockGccs } from '../../toolchain/stock/gcc';
import type { Toolchain } from '../../toolchain/types';
import { reopened, type Attempt } from '../attempt';

/** Assertions and coverage together, on the inputs that they slow most. */
const worstSlowdown = 100;
/** Where there is no plain tool to measure the input with. */
const blindPatience = 3;

/** A compile that ran out of time, tried again for longer where instrumentation may be all that slows it. */
export async function withPatience(attempt: Attempt, session: Session): Promise<Attempt> {
  const { compiled, chain, toolchain } = attempt;
  const isInstrumented = Object.values(toolchain.tools).some((tool) => tool?.instrumentation);
  if (compiled.process.stopped !== 'time' || !isInstrumented) return attempt;

  session.host.progress({ stage: 'Telling a slow compile from a hang' });
  const limit = session.timeoutSeconds;
  const plainTools = await uninstrumented(toolchain, session);
  const plainChain = plainTools && (await reopened({ ...attempt, toolchain: plainTools }, session));
  const plain = await plainChain?.whole.compile({});
  if (plain?.process.stopped === 'time') return attempt;
  const timeoutSeconds =
    plain?.output === undefined ? blindPatience * limit : (worstSlowdown * plain.process.milliseconds) / 1000;
  if (timeoutSeconds <= limit) return attempt;

  const patient = await chain.whole.compile({ timeoutSeconds, probe: { bare: true } });
  if (patient.process.stopped === 'time') return attempt;
  const seconds = Math.ceil(patient.process.milliseconds / 1000);
  session.timeoutSeconds = Math.max(limit, 3 * seconds);
  session.notes.add(`The instrumented compiler is slow on this input, and takes ${seconds} s. It does not hang.`);
  // A crash needs its stack.
  return { ...attempt, compiled: patient.crash ? await chain.whole.compile({}) : patient };
}

/** LLVM's plain tools lie beside those that we did not rebuild. */
async function uninstrumented(toolchain: Toolchain, { runner }: Session): Promise<Toolchain | undefined> {
  if (toolchain.family === 'gcc') return (await stockGccs(runner))[0];
  const entries = Object.entries(toolchain.tools);
  const folders = entries.flatMap(([, tool]) => (tool && !tool.instrumentation ? dirname(tool.path) : []));
  const tools = { ...toolchain.tools };
  for (const [name] of entries.filter(([, tool]) => tool?.instrumentation)) {
    const path = findProgram(...folders.map((folder) => join(folder, name)));
    if (!path) return undefined;
    tools[name] = { path, assertions: false };
  }
  return { ...toolchain, tools };
}
