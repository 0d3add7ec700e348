// Formats the interpreter's values for a reader.
import type { Lane, ShownValue } from '../../../base/protocol/wrong-run';
import { floatFormats } from '../../floats';
import type { Type } from '../../model';
import { signed } from '../machine/bits';
import { objectOf, Pointer } from '../machine/objects';
import { MAYBE_POISON, NAN, poison, UNDEF, Vague } from '../machine/vague';
import { mayBePoison, membersOf, traitsOf, type Value } from '../machine/values';
import type { Given } from '../machine/world';

const mostLanes = 32;
const shownMembers = (type: Type) => membersOf(type)?.slice(0, mostLanes) ?? [];

function showFloat(bits: bigint, type: Type & { kind: 'float' }): string {
  const format = floatFormats[type.name];
  const [sign, hex] = [bits & format.signBit ? '-' : '', `0x${bits.toString(16).toUpperCase()}`];
  if (format.isNan(bits)) return `${sign}${bits & format.quietBit ? 'nan' : 'snan'} (${hex})`;
  if (format.isInfinite(bits)) return `${sign}inf`;
  const size = Math.abs(format.toNumber(bits));
  // The fewest digits that read back as the same value.
  for (let digits = 1; digits <= 17; digits++) {
    const rounded = Number(size.toPrecision(digits));
    if (format.fromNumber(rounded) === format.magnitude(bits)) return sign + String(rounded).replace(/^\d+$/, '$&.0');
  }
  return hex;
}

const showPlace = (object: string, offset: bigint) => `&${object}${offset > 0n ? `+${offset}` : offset || ''}`;
const showAddress = (address: bigint) => (address === 0n ? 'null' : `address ${address}`);

export function show(value: Value, type: Type): ShownValue {
  const lanes = lanesIn(value, type);
  return { value: valueText(value, type), ...((Array.isArray(value) || lanes[0]!.state) && { lanes }) };
}

function lanesIn(value: Value, type: Type): Lane[] {
  if (Array.isArray(value)) return shownMembers(type).flatMap((member, at) => lanesIn(value[at]!, member));
  const text = valueText(value, type);
  if (mayBePoison(value)) return [{ text, state: value === poison ? 'poison' : 'maybe-poison' }];
  return [traitsOf(value) & UNDEF ? { text, state: 'undef' } : { text }];
}

function valueText(value: Value, type: Type): string {
  if (Array.isArray(value)) {
    const shown = shownMembers(type).map((member, at) => valueText(value[at]!, member));
    const brackets = type.kind === 'vector' ? '<>' : type.kind === 'array' ? '[]' : '{}';
    return `${brackets[0]}${shown.join(', ')}${value.length > mostLanes ? ', …' : ''}${brackets[1]}`;
  }
  if (value === poison) return 'poison';
  if (value instanceof Pointer) {
    const object = objectOf(value);
    return object ? showPlace(object.name, value.address - object.anchor) : showAddress(value.address);
  }
  if (value instanceof Vague) {
    if (value.traits & MAYBE_POISON) return 'any value, or poison';
    if (value.traits & NAN) return 'a NaN';
    if (type.kind === 'float' && value.open === floatFormats[type.name].signBit)
      return `±${showFloat(value.known, type)}`;
    const isWhole =
      (value.open & (value.open + 1n)) === 0n && (!('bits' in type) || value.open >> BigInt(type.bits - 1) > 0n);
    const what = value.traits & UNDEF ? 'undef' : 'any value';
    return isWhole ? what : `0x${value.known.toString(16)}, with ${what} in the bits 0x${value.open.toString(16)}`;
  }
  if (type.kind === 'float') return showFloat(value, type);
  if (type.kind !== 'int') return showAddress(value);
  return type.bits === 1 ? String(value === 1n) : String(signed(value, type.bits));
}

export function showGiven(value: Given, type: Type): ShownValue {
  if (typeof value !== 'object') return show(value, type);
  return { value: value.object ? showPlace(value.object, value.offset) : showAddress(value.offset) };
}
