import { setMaxListeners } from 'node:events';
import { Runner } from '../base/process/runner';
import { sandboxFor } from '../base/process/sandbox';
import { listDenials } from '../base/process/sandbox/denials';
import { FaultlineError } from '../base/diagnostics/errors';
import type { Host, JudgingOptions, RunOptions } from '../base/protocol/operations';
import { withScratch, type Scratch } from '../base/storage/scratch';

const defaultTimeoutSeconds = 10;

/** How a case's failure is told from a pass. Its files are read once, so every trial sees the same bytes. */
export interface Judging extends Omit<JudgingOptions, 'expectStdoutFile' | 'stdinFile'> {
  expectedStdout?: Buffer;
  stdin?: Buffer;
}

/** What a case may read in the sandbox, beyond the system's files and the toolchain. */
export interface CaseFiles {
  /** For its compilers and linkers. */
  readable: string[];
  /** For its program too. */
  libraries: string[];
}

/** What all parts of one operation share. */
export interface Session {
  readonly host: Host;
  readonly options: RunOptions;
  readonly judging: Judging;
  readonly runner: Runner;
  readonly scratch: Scratch;
  /** For one run of the compiler or of the program. It is raised where instrumentation alone makes a compile slow. */
  timeoutSeconds: number;
  /** Sentences for the report. */
  readonly notes: Set<string>;
  /** Those notes that cast doubt on the compiler's guilt. */
  readonly warnings: Set<string>;
  /** Each compiler adds its runs here. */
  compilerRuns: number;
  /** Present where the work may go on as if a compile hung, because it is done again should `holds` come out false. */
  assumeHang?: (place: string, holds: Promise<boolean>) => void;
}

/** The time for a link, or for a build with sanitizers, which are the slow parts of a trial. */
export const buildSeconds = ({ timeoutSeconds }: Session) => 6 * timeoutSeconds;

export function withSession<T>(
  { judging = {}, files, ...options }: RunOptions & { judging?: Judging; files?: CaseFiles },
  host: Host,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  // Each running process listens for cancellation.
  setMaxListeners(0, host.signal);
  return withScratch((scratch) => {
    const sandbox = sandboxFor(host, { readable: files?.readable ?? [], writable: [scratch.directory] });
    sandbox?.admit([], files?.libraries);
    const runner = new Runner(host.signal, options.jobs, { temporaryDirectory: scratch.directory, sandbox });
    const timeoutSeconds = options.timeoutSeconds ?? defaultTimeoutSeconds;
    const [notes, warnings] = [new Set<string>(), new Set<string>()];
    const session = { host, options, judging, runner, scratch, timeoutSeconds, notes, warnings, compilerRuns: 0 };
    return work(session)
      .catch((error: unknown) => Promise.reject(withDenials(error, [...(sandbox?.deniedToTools ?? [])])))
      .finally(() => runner.close());
  });
}

/** A compiler that misses a file says nothing of the sandbox, and what it could not compile was not tested. */
function withDenials(error: unknown, denials: string[]): unknown {
  if (!(error instanceof FaultlineError) || denials.length === 0) return error;
  const wayOut = 'If you trust the input, name that folder with -I among your own flags, or add --no-sandbox.';
  const message = `${error.message}\nThe sandbox denied the compiler ${listDenials(denials)}. ${wayOut}`;
  return new FaultlineError(error.kind === 'not-reproduced' ? 'cannot-judge' : error.kind, message, error.remedy);
}
