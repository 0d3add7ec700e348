// What it takes to run a tool within one operation.
import type { Host } from '../protocol/operations';
import type { Scratch } from '../storage/scratch';
import type { Runner } from './runner';

export interface RunContext {
  readonly host: Host;
  readonly runner: Runner;
  readonly scratch: Scratch;
  /** For one run of the compiler or of the program. */
  readonly timeoutSeconds: number;
}

/** Has `make` run once for each key in each context. */
export function perContext<K, V, C extends RunContext>(make: (key: K, context: C) => V): (key: K, context: C) => V {
  const made = new WeakMap<C, Map<K, V>>();
  return (key, context) => {
    const own = made.get(context) ?? made.set(context, new Map()).get(context)!;
    if (!own.has(key)) own.set(key, make(key, context));
    return own.get(key)!;
  };
}
