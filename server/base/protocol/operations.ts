// The host that every operation runs under, and the types of all requests and results.
import type { Report } from './report';

export type * from './fixes';
export type * from './requests';
export type * from './results';
export type * from './verdicts';

export interface Progress {
  stage: string;
  detail?: string;
  /** From 0 to 1 within the stage, where known. */
  fraction?: number;
}

/** What the user has allowed a model. */
export interface Bounds {
  /** Where it may read. */
  folders: string[];
  /** Whether a reproducer's program may run. */
  programs: boolean;
}

/** What the user has set for the sandbox. It is no part of a request, so that no report or model can change it. */
export interface SandboxSettings {
  noSandbox?: boolean;
  /** The editor's folders. Without them, a source's workspace is its git root. */
  workspace?: string[];
}

/** What each interface gives to every operation. */
export interface Host extends SandboxSettings {
  signal: AbortSignal;
  progress(progress: Progress): void;
  log(message: string): void;
  /** Gets the report so far, whenever it gains something. */
  partialReport?(report: Report): void;
  /** Present where a model asks. */
  bounds?: Bounds;
  /** Asks the user. Without it, the answer is no. */
  confirm?(question: string): Promise<boolean>;
}
