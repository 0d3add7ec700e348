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
  return withScratch((scratch) =>
    work({
      host,
      options,
      runner: new Runner(host.signal, options.jobs, scratch.directory),
      scratch,
      timeoutSeconds: options.timeoutSeconds ?? defaultTimeoutSeconds,
      notes: new Set(),
      compilerRuns: 0,
    }),
  );
}
