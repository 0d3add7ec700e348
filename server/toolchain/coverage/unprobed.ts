// Runs a tool that has no instrumentation.
import type { RunContext } from '../../base/process/context';
import type { Command } from '../../base/process/runner';
import type { ProbedRun } from './types';

export async function runUnprobed(command: Command, session: RunContext): Promise<ProbedRun> {
  return { process: await session.runner.run(command), finalStack: () => [], watched: () => [], sampled: () => [] };
}
