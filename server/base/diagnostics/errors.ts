// The errors that end an operation.
import { diagnostic, groupOf, wordsOf, type Code, type DataArgument, type Diagnostic } from '.';

export const exitCodes = { 'not-reproduced': 1, 'bad-input': 2, setup: 2, 'cannot-judge': 3 } as const;

export type ErrorKind = keyof typeof exitCodes;

/** The next step that an editor can offer as a button. */
export type Remedy = 'prepare' | 'edit-command' | 'open-settings' | 'show-log' | 'use-baseline' | 'go-on-anyway';

/** A failure that the user can act on. Its message names the cause and the way out. */
export class FaultlineError extends Error {
  readonly kind: ErrorKind;

  constructor(
    readonly diagnostic: Diagnostic,
    readonly remedy?: Remedy,
  ) {
    super(wordsOf(diagnostic));
    this.name = 'FaultlineError';
    this.kind = groupOf(diagnostic.code) as ErrorKind;
  }

  /** The same error, with the next step that the editor should offer first. */
  offering(remedy: Remedy): this {
    return Object.assign(this, { remedy });
  }
}

export const errorOf = <C extends Code>(code: C, ...data: DataArgument<C>) =>
  new FaultlineError(diagnostic(code, ...data));

/** A field of a request that its schema refuses. An interface may know the field by another name. */
export class InvalidField extends FaultlineError {
  constructor(
    readonly path: readonly string[],
    readonly problem: string,
  ) {
    super(diagnostic('invalid-field', { field: path.join('.') || 'request', problem }), 'open-settings');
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

/** A path through a file names nothing, just as one through a missing folder does. */
export const isMissing = (error: unknown) => ['ENOENT', 'ENOTDIR'].includes((error as { code?: string }).code ?? '');
