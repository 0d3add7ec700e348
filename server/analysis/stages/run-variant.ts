import { runUnprobed } from '../../toolchain/coverage/unprobed';
import type { Probe, ProbedRun } from '../../toolchain/coverage/types';
import type { Session } from '../session';
import type { Command } from '../../base/process/runner';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Variant } from './types';

const outsideSignals: Record<string, string> = {
  SIGKILL: 'The system may have run out of memory. Free some, or lower --jobs.',
  SIGTERM: 'Another program stopped it. Run again.',
  SIGXFSZ: 'It wrote a larger file than is allowed. Check `ulimit -f`.',
  SIGXCPU: 'It used more processor time than is allowed. Check `ulimit -t`.',
};

/** One run of a compiler, through its probe if it has one. */
export async function runVariant(
  command: Command,
  variant: Variant,
  probe: Probe | undefined,
  session: Session,
): Promise<ProbedRun> {
  session.compilerRuns++;
  // Recording slows a run, and the search for steps reads none of it.
  const request = variant.probe ?? { bare: variant.steps !== undefined };
  const run = await (probe?.run(command, request) ?? runUnprobed(command, session));
  const { signal, stopped } = run.process;
  // No compiler sends itself these. A flipped one may well run into a limit.
  if (!stopped && request.flip === undefined && signal && signal in outsideSignals) {
    throw new FaultlineError('setup', `${command.file} was ended by ${signal}. ${outsideSignals[signal]}`);
  }
  return run;
}
