export const exitCodes = { 'not-reproduced': 1, 'bad-input': 2, setup: 2, 'cannot-judge': 3 } as const;

export type ErrorKind = keyof typeof exitCodes;

/** The next step that an editor can offer as a button. */
export type Remedy = 'prepare' | 'edit-command' | 'open-settings' | 'show-log';

/** A failure that the user can act on. Its message names the cause and the way out. */
export class FaultlineError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly remedy?: Remedy,
  ) {
    super(message);
    this.name = 'FaultlineError';
  }
}

export class Cancelled extends Error {
  constructor() {
    super('Cancelled.');
    this.name = 'Cancelled';
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
