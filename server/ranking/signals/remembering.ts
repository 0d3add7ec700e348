import type { Observations } from '../observations';
import type { Measured, Signal } from './signal';

type Field = keyof Observations;

/** The same signal, measured again only when a field that it read has been replaced. */
export function remembering(signal: Signal): Signal {
  const latest = new WeakMap<Observations['locations'], { read: Map<Field, unknown>; measured?: Measured }>();
  return (observations) => {
    const known = latest.get(observations.locations);
    if (known && [...known.read].every(([field, value]) => observations[field] === value)) return known.measured;
    const read = new Map<Field, unknown>();
    const watched = new Proxy(observations, {
      get(_, field: Field) {
        read.set(field, observations[field]);
        return observations[field];
      },
    });
    const measured = signal(watched);
    latest.set(observations.locations, { read, measured });
    return measured;
  };
}
