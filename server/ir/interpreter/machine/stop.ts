// The ways in which a run ends early.

/** Ends a run early. It is no `Error`, since a search throws thousands and needs no stack. */
export class Stop {
  constructor(
    readonly kind: 'undefined' | 'unsure' | 'not modelled' | 'out of steps' | 'endless' | 'exit',
    readonly why: string,
    /** `status` is the exit status or the signal's name. `onPoison` marks undefined behaviour that poison caused. */
    readonly details: { status?: number | string; onPoison?: boolean } = {},
  ) {}
}

/** `why` completes "the instruction …", as in "divides by 0". */
export function undefinedBehaviour(why: string, onPoison = false): never {
  throw new Stop('undefined', why, { onPoison });
}

export function exit(status: number | string): never {
  throw new Stop('exit', String(status), { status });
}

/** What happens next depends on a choice that is not followed, so this input shows nothing. */
export function unsure(why: string): never {
  throw new Stop('unsure', why);
}

export function notModelled(what: string): never {
  throw new Stop('not modelled', what);
}

export const invalidIr = 'IR that is not valid';

/** The reader checks no types, so IR that LLVM would refuse can give an operation values of the wrong shape. */
export function guarded<T>(run: () => T): T | undefined {
  try {
    return run();
  } catch (error) {
    if (error instanceof TypeError || error instanceof RangeError) return undefined;
    throw error;
  }
}
