import { runUnprobed } from '../coverage/unprobed';
import type { Probe, ProbedRun } from '../coverage/types';
import type { Session } from '../session';
import type { Command } from '../process/runner';
import type { Variant } from './types';

/** One run of a compiler, through its probe if it has one. */
export function runVariant(
  command: Command,
  variant: Variant,
  probe: Probe | undefined,
  session: Session,
): Promise<ProbedRun> {
  session.compilerRuns++;
  // Recording slows a run, and the search for steps reads none of it.
  return probe?.run(command, variant.probe ?? { bare: variant.steps !== undefined }) ?? runUnprobed(command, session);
}
