import type { Session } from '../session';
import type { Command } from '../process/runner';
import type { ProbedRun } from './types';

export async function runUnprobed(command: Command, session: Session): Promise<ProbedRun> {
  return { process: await session.runner.run(command), finalStack: () => [], watched: () => [], sampled: () => [] };
}
