// What `initializes` and `dead_on_return` do to the memory that a parameter points to.
import type { Attributes } from '../../model';
import { objectOf, undefByte, type Byte, type Pointer, type Restriction } from './objects';
import { notModelled } from './stop';
import { poison } from './vague';

const mostBytes = 1 << 16;

/** The state that these attributes need, at the start of a call. */
export function pointeeStateOf(pointer: Pointer, attributes: Attributes): Pick<Restriction, 'uninitialized' | 'dead'> {
  const [object, ranges, deadBytes] = [
    objectOf(pointer),
    attributes.get('initializes'),
    attributes.get('dead_on_return'),
  ];
  if (!object || (ranges === undefined && deadBytes === undefined)) return {};
  const start = object.offsetOf(pointer.address);
  const uninitialized = new Set<number>();
  for (const [, from, to] of (ranges ?? '').matchAll(/(-?\d+)\s*,\s*(-?\d+)/g)) {
    if (Number(to) - Number(from) > mostBytes) notModelled('initializes on a range as large as this');
    for (let at = Number(from); at < Number(to); at++) uninitialized.add(start + at);
  }
  const [from, to] = deadBytes ? [start, start + Number(deadBytes)] : [-Infinity, Infinity];
  return { uninitialized, dead: deadBytes === undefined ? undefined : { from, to, written: new Set() } };
}

export function noteWrite({ via }: Pointer, offset: number, size: number): void {
  for (const { frame, uninitialized, dead } of via) {
    if (!frame.running || !uninitialized) continue;
    for (let at = offset; at < offset + size; at++) {
      uninitialized.delete(at);
      if (dead && at >= dead.from && at < dead.to) dead.written.add(at);
    }
  }
}

/** A byte that is read before it is initialised is poison. */
export function hideUninitialized({ via }: Pointer, offset: number, bytes: Byte[]): Byte[] {
  for (const { frame, uninitialized } of via) {
    if (frame.running && uninitialized?.size)
      bytes = bytes.map((it, at) => (uninitialized.has(offset + at) ? poison : it));
  }
  return bytes;
}

export const awaitsInitialization = ({ via }: Pointer) => via.some((it) => it.frame.running && it.uninitialized?.size);

/** No pass infers `dead_on_return`, so only a run that covers all choices makes the written bytes poison. */
export function onReturn({ object, uninitialized, dead }: Restriction, coversAll: boolean): void {
  for (const at of uninitialized ?? []) if (object!.spans(at, 1)) object!.bytes.set(at, undefByte);
  if (coversAll) for (const at of dead?.written ?? []) object!.bytes.set(at, poison);
}
