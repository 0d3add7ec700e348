// The values of a run, and the objects that its pointers point into.
import type { Type } from '../../model';
import { anyValue, knownOf, MAYBE_POISON, openOf, UNDEF, Vague, vague, type Bits } from './bits';

export const poison = 'poison' as const;

export class Pointer {
  constructor(
    readonly address: bigint,
    /** Its provenance. Null has none, and that of a pointer made from an integer is unknown. */
    readonly object?: MemoryObject | 'unknown',
    /** The parameters that it is based on. */
    readonly via: readonly Restriction[] = [],
  ) {}

  movedTo(address: bigint): Pointer {
    return new Pointer(address, this.object, this.via);
  }
}

export const nullPointer = new Pointer(0n);

/** Part of a stored pointer, which keeps its provenance. */
export class PointerByte {
  constructor(
    readonly pointer: Pointer,
    readonly index: number,
    /** This part of its address. */
    readonly bits: Bits,
  ) {}
}

export type Byte = Bits | PointerByte | typeof poison;

export const undefByte = anyValue(8, UNDEF);

export class MemoryObject {
  /** What the run has written. */
  bytes = new Map<number, Byte>();
  /** What it held at the start, as far as that has been asked for. */
  readonly initial = new Map<number, Byte>();
  /** The rest of what it held at the start, unless that is an input. */
  blank: Byte | undefined = undefByte;
  alive = true;
  constant = false;
  /** The offsets that the run needed it to span. */
  needed?: [number, number];

  constructor(
    readonly name: string,
    /** The first two kinds have the same address on both sides. The others may be anywhere. */
    readonly kind: 'input' | 'global' | 'internal' | 'function' | 'stack' | 'heap',
    /** The address of offset 0. */
    readonly anchor: bigint,
    readonly from: number,
    readonly to: number,
    readonly align: number,
    /** Later objects have higher numbers, and those that were there at the start have 0. */
    readonly serial = 0,
  ) {}

  get isShared(): boolean {
    return this.kind === 'input' || this.kind === 'global';
  }

  /** A pointer to offset 0. */
  get base(): Pointer {
    return new Pointer(this.anchor, this);
  }

  offsetOf(address: bigint): number {
    return Number(address - this.anchor);
  }

  spans(offset: number, size: number): boolean {
    if (offset < this.from || offset + size > this.to) return false;
    if (this.kind !== 'input') return true;
    const needed = (this.needed ??= [offset, offset]);
    [needed[0], needed[1]] = [Math.min(needed[0], offset), Math.max(needed[1], offset + size)];
    return true;
  }
}

export const objectOf = (value: Value) =>
  value instanceof Pointer && value.object !== 'unknown' ? value.object : undefined;

/** One call of a function. */
export interface Activation {
  /** Objects with a higher number were made during this call. */
  serial: number;
  running: boolean;
}

/** What a function promises about the pointers that are based on one of its parameters, while it runs. */
export interface Restriction {
  frame: Activation;
  name: string;
  allowed: number;
  mayCapture: boolean;
  object?: MemoryObject;
  /** For `noalias`: how each byte was accessed, through the parameter (low bits) and otherwise (high bits). */
  accesses?: Map<number, number>;
}

/** Integers and floats are their unsigned bits. */
export type Scalar = bigint | Pointer | Vague | typeof poison;
/** Vectors, arrays and structs are lists, and are never poison as a whole. */
export type Value = Scalar | Value[];

export const nothing: Value = [];

export const traitsOf = (value: Value) => (value instanceof Vague ? value.traits : 0);
export const mayBePoison = (value: Value) => value === poison || (traitsOf(value) & MAYBE_POISON) !== 0;

export function withTraits(value: Scalar, traits: number, bits: number): Scalar {
  if (traits === 0 || value === poison) return value;
  if (value instanceof Pointer) return traits & MAYBE_POISON ? anyValue(bits, traits) : value;
  return vague(knownOf(value), openOf(value), traitsOf(value) | traits);
}

/** A value that stands for both. */
export function either(a: Scalar, b: Scalar, bits: number): Scalar {
  if (identical(a, b)) return a;
  if (a === poison || b === poison) return anyValue(bits, MAYBE_POISON | UNDEF);
  const traits = ((traitsOf(a) | traitsOf(b)) & (UNDEF | MAYBE_POISON)) | (traitsOf(a) & traitsOf(b));
  if (a instanceof Pointer || b instanceof Pointer) return anyValue(bits, traits);
  return vague(knownOf(a), openOf(a) | openOf(b) | (knownOf(a) ^ knownOf(b)), traits);
}

export function identical(a: Value | undefined, b: Value | undefined): boolean {
  if (a === b) return true;
  if (Array.isArray(a)) return Array.isArray(b) && a.every((lane, index) => identical(lane, b[index]));
  return a instanceof Pointer && b instanceof Pointer && a.address === b.address && a.object === b.object;
}

export function scalarsOf(value: Value, into: Scalar[] = []): Scalar[] {
  if (Array.isArray(value)) for (const member of value) scalarsOf(member, into);
  else into.push(value);
  return into;
}

export function membersOf(type: Type): Type[] | undefined {
  if (type.kind === 'struct') return type.fields;
  if (type.kind !== 'vector' && type.kind !== 'array') return undefined;
  return new Array<Type>(type.length).fill(type.element);
}

export function mapScalars(value: Value, type: Type, map: (scalar: Scalar, type: Type) => Scalar): Value {
  if (!Array.isArray(value)) return map(value, type);
  const members = membersOf(type)!;
  return value.map((member, index) => mapScalars(member, members[index]!, map));
}

export function filled(type: Type, scalar: (type: Type) => Scalar): Value {
  return membersOf(type)?.map((member) => filled(member, scalar)) ?? scalar(type);
}
