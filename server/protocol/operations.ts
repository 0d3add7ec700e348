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

/** What each door gives to every operation. */
export interface Host {
  signal: AbortSignal;
  progress(progress: Progress): void;
  log(message: string): void;
  /** Gets the report so far, whenever it gains something. */
  partialReport?(report: Report): void;
  /** Asks the user. Without it, the answer is no. */
  confirm?(question: string): Promise<boolean>;
}
