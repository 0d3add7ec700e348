import type { Type } from '../../model';
import type { Restriction } from './aliasing';
import type { MemoryObject } from './memory';

export const poison = 'poison' as const;

/** Each use may see another value. Without this trait, the value is arbitrary but fixed, as after `freeze`. */
export const UNDEF = 1;
export const MAYBE_POISON = 2;
/** Whatever its open bits are, it is a NaN. */
export const NAN = 4;
export const NONZERO = 8;

/** Any value that has the `known` bits outside the `open` ones. It may stand for more values than can occur. */
export class Vague {
  constructor(
    readonly known: bigint,
    readonly open: bigint,
    readonly traits: number,
  ) {}
}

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

/** Integers and floats are their unsigned bits. */
export type Scalar = bigint | Pointer | Vague | typeof poison;
/** Vectors, arrays and structs are lists, and are never poison as a whole. */
export type Value = Scalar | Value[];
export type Bits = bigint | Vague;

export const nothing: Value = [];

const masks: bigint[] = [];
export const ones = (bits: number) => (masks[bits] ??= (1n << BigInt(bits)) - 1n);
export const signBit = (bits: number) => ones(bits - 1) + 1n;
export const signed = (value: bigint, bits: number) => BigInt.asIntN(bits, value);
export const truth = (holds: boolean) => (holds ? 1n : 0n);

export const anyValue = (bits: number, traits = 0) => new Vague(0n, ones(bits), traits);
export const knownOf = (value: Bits) => (typeof value === 'bigint' ? value : value.known);
export const openOf = (value: Bits) => (typeof value === 'bigint' ? 0n : value.open);
export const traitsOf = (value: Value) => (value instanceof Vague ? value.traits : 0);
export const mayBePoison = (value: Value) => value === poison || (traitsOf(value) & MAYBE_POISON) !== 0;

export function vague(known: bigint, open: bigint, traits = 0): Bits {
  return open === 0n && !(traits & MAYBE_POISON) ? known : new Vague(known & ~open, open, traits);
}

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

/** Every value that it stands for, if at most `most` bits are open. */
export function casesOf(value: Bits, most: number): bigint[] | undefined {
  let cases = [knownOf(value)];
  for (let open = openOf(value); open > 0n; open &= open - 1n) {
    if (cases.length >= 2 ** most) return undefined;
    cases = cases.flatMap((known) => [known, known | (open & -open)]);
  }
  return cases;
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
