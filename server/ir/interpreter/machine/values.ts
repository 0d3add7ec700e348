// The scalar and aggregate values of a run.
import type { Type } from '../../model';
import { Pointer } from './objects';
import { anyValue, knownOf, MAYBE_POISON, openOf, poison, UNDEF, vague, Vague } from './vague';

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
