import { printable } from './printable';

export const exitCodes = { 'not-reproduced': 1, 'bad-input': 2, setup: 2, 'cannot-judge': 3 } as const;

export type ErrorKind = keyof typeof exitCodes;

/** The next step that an editor can offer as a button. */
export type Remedy = 'prepare' | 'edit-command' | 'open-settings' | 'show-log' | 'use-baseline' | 'go-on-anyway';

/** A failure that the user can act on. Its message names the cause and the way out. */
export class FaultlineError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly remedy?: Remedy,
  ) {
    super(printable(message));
    this.name = 'FaultlineError';
  }
}

/** A field of a request that its schema refuses. A door may know the field by another name. */
export class InvalidField extends FaultlineError {
  constructor(
    readonly path: readonly string[],
    readonly problem: string,
  ) {
    super('bad-input', `The ${path.join('.') || 'request'} is invalid. ${problem}`, 'open-settings');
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

/** Undefined where the work ends in an error of one of these kinds. */
export async function unless<T>(kinds: ErrorKind[], work: Promise<T>): Promise<T | undefined> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof FaultlineError && kinds.includes(error.kind)) return undefined;
    throw error;
  }
}
