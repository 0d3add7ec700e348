// The interface through which a run gets its inputs.
import type { Type } from '../../model';

/** A pointer that is an input: an offset from a named object's anchor, or a bare address. */
export interface Place {
  object?: string;
  offset: bigint;
}

/** A scalar input, in a form that belongs to no one run. */
export type Given = bigint | 'poison' | Place;

/** Everything outside the code that a run depends on. Both sides of a comparison get the same one. */
export interface World {
  /** A scalar argument, a result of an unknown call, or a setting. The same name gives the same value. */
  value(name: string, type: Type): Given;
  /** The value that covers this byte of an object at the start. If there is none yet, it is of type `wanted`. */
  content(object: string, offset: number, wanted: Type): { offset: number; type: Type; value: Given };
  /** The offsets at which an input object starts and ends, unless it is as large as can be. */
  extent(object: string): [number, number] | undefined;
}

/** Each address space is cut in 16 regions. The first is left empty, and then come the input objects. */
export const inputObjects = 11;
export const regionSize = (pointerBits: number) => 2 ** Math.min(pointerBits - 4, 40);
export const inputObjectName = (index: number) => `object${index + 1}`;

/** The middle of its region, so that offsets may be negative. */
export function inputAnchor(name: string, pointerBits: number): bigint {
  return BigInt((Number(name.slice('object'.length)) + 0.5) * regionSize(pointerBits));
}
