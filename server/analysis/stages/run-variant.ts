// Runs a compiler once, and notices when something outside has ended it.
import { errorOf } from '../../base/diagnostics/errors';
import type { Command } from '../../base/process/runner';
import { runUnprobed } from '../../toolchain/coverage/block-probe';
import type { Probe, ProbedRun } from '../../toolchain/coverage/types';
import type { Session } from '../session';
import type { Variant } from './types';

const outsideSignals = ['SIGKILL', 'SIGTERM', 'SIGXFSZ', 'SIGXCPU'];

/** One run of a compiler, through its probe if it has one. */
export async function runVariant(
  command: Command,
  variant: Variant,
  probe: Probe | undefined,
  session: Session,
): Promise<ProbedRun> {
  session.stats.compilerRuns++;
  // Recording slows a run, and the search for steps reads none of it.
  const request = variant.probe ?? { bare: variant.steps !== undefined };
  const run = await (probe?.run(command, request) ?? runUnprobed(command, session));
  const { signal, stopped } = run.process;
  // No compiler sends itself these. A flipped one may well run into a limit.
  if (!stopped && request.flip === undefined && signal && outsideSignals.includes(signal)) {
    throw errorOf('killed-from-outside', { program: command.file, signal });
  }
  return run;
}
