import type { Session } from '../../analysis/session';
import type { Command } from '../../base/process/runner';
import type { ProbedRun } from './types';

export async function runUnprobed(command: Command, session: Session): Promise<ProbedRun> {
  return { process: await session.runner.run(command), finalStack: () => [], watched: () => [], sampled: () => [] };
}
