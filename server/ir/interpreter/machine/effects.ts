// Reads from attributes which memory a function may access.
import type { Attributes } from '../../model';

export const READ = 1;
export const WRITE = 2;
export const ANY = READ | WRITE;

/** How a function may access each kind of memory. */
export interface Effects {
  argument: number;
  inaccessible: number;
  other: number;
}

const accesses: Record<string, number> = { none: 0, read: READ, write: WRITE, readwrite: ANY };

export function parameterAccess(attributes: Attributes): number {
  if (attributes.has('readnone')) return 0;
  return (attributes.has('writeonly') ? 0 : READ) | (attributes.has('readonly') ? 0 : WRITE);
}

/** The parts of a pointer that may be captured, as bits. */
export const pointerParts = { address_is_null: 1, address: 3, read_provenance: 4, provenance: 12, all: 15, none: 0 };

export interface Captures {
  returned: number;
  elsewhere: number;
}

/** From `captures(address, ret: address, provenance)`, or the `nocapture` that came before it. */
export function capturesOf(attributes: Attributes): Captures {
  const stated = attributes.get('captures');
  if (stated === undefined) {
    const parts = attributes.has('nocapture') ? 0 : pointerParts.all;
    return { elsewhere: parts, returned: parts };
  }
  const partsIn = (text = '') =>
    (text.match(/\w+/g) ?? []).reduce((parts, word) => parts | pointerParts[word as keyof typeof pointerParts], 0);
  const [elsewhere, returned] = stated.split('ret:');
  return { elsewhere: partsIn(elsewhere), returned: partsIn(returned ?? elsewhere) };
}

/** From `memory(read, argmem: readwrite)`, or the attributes that came before it. */
export function effectsOf(attributes: Attributes): Effects {
  const stated = attributes.get('memory');
  if (stated === undefined) {
    const access = parameterAccess(attributes);
    const [onlyArguments, onlyInaccessible] = [attributes.has('argmemonly'), attributes.has('inaccessiblememonly')];
    const isLimited = onlyArguments || onlyInaccessible || attributes.has('inaccessiblemem_or_argmemonly');
    return {
      argument: onlyInaccessible ? 0 : access,
      inaccessible: onlyArguments ? 0 : access,
      other: isLimited ? 0 : access,
    };
  }
  const listed = new Map(
    [...stated.matchAll(/(?:(\w+) *: *)?(\w+)/g)].map(([, place, how]) => [place, accesses[how!]]),
  );
  const other = listed.get(undefined) ?? 0;
  return { argument: listed.get('argmem') ?? other, inaccessible: listed.get('inaccessiblemem') ?? other, other };
}

export const allowsAll = (a: Effects, b: Effects) =>
  !((b.argument & ~a.argument) | (b.inaccessible & ~a.inaccessible) | (b.other & ~a.other));

export const anyEffects: Effects = { argument: ANY, inaccessible: ANY, other: ANY };
