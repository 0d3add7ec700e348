import { setMaxListeners } from 'node:events';
import { Runner } from '../process/runner';
import type { Host, OracleOptions, RunOptions } from '../protocol/operations';
import { withScratch, type Scratch } from '../storage/scratch';

const defaultTimeoutSeconds = 10;

/** What all parts of one operation share. */
export interface Session {
  readonly host: Host;
  readonly options: RunOptions & OracleOptions;
  readonly runner: Runner;
  readonly scratch: Scratch;
  /** For one run of the compiler or of the program. */
  readonly timeoutSeconds: number;
  /** Sentences for the report. */
  readonly notes: Set<string>;
  /** Each compiler adds its runs here. */
  compilerRuns: number;
}

export function withSession<T>(
  options: RunOptions & OracleOptions,
  host: Host,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  // Each running process listens for cancellation.
  setMaxListeners(0, host.signal);
  return withScratch((scratch) => {
    const runner = new Runner(host.signal, options.jobs, scratch.directory);
    const timeoutSeconds = options.timeoutSeconds ?? defaultTimeoutSeconds;
    const session = { host, options, runner, scratch, timeoutSeconds, notes: new Set<string>(), compilerRuns: 0 };
    return work(session).finally(() => runner.close());
  });
}
