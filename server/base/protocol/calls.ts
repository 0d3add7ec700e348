// The messages between the editor and the language server.
import type { Diagnostic } from '../diagnostics';
import type { Remedy } from '../diagnostics/errors';
import type { Bounds, Progress, SandboxSettings } from './operations';
import type { Report } from './report';

/** The language server's own methods. Cancelling is the protocol's `$/cancelRequest`. */
export const methods = {
  /** Request from the editor: `Call` → `Answer`. */
  run: 'faultline/run',
  /** Notification from the server: `CallEvent`. */
  event: 'faultline/event',
  /** Request from the server: a question → whether the user agrees. */
  confirm: 'faultline/confirm',
} as const;

export interface Call {
  /** Chosen by the editor, and repeated in the call's events. */
  id: number;
  /** Of an operation in `operations/table.ts`. */
  name: string;
  params: unknown;
  /** Makes it a model's call. */
  bounds?: Bounds;
  sandbox?: SandboxSettings;
}

export type Answer<T = unknown> =
  | { status: 'done'; value: T }
  | { status: 'cancelled' }
  | { status: 'failed'; diagnostic: Diagnostic; remedy?: Remedy }
  /** An error that Faultline did not foresee. */
  | { status: 'crashed'; message: string };

export type Update =
  { type: 'progress'; progress: Progress } | { type: 'log'; message: string } | { type: 'report'; report: Report };

export interface CallEvent {
  id: number;
  update: Update;
}
