// Reads Alive2's types, operands and constants.
import { splitOutside } from '../../ir/brackets';
import { isFloatName, portableFloat } from '../../ir/float-spelling';
import type { FloatName } from '../../ir/model';
import type { Line } from '../lines';

/** Something that Alive2 prints has no spelling in IR. */
export class Untranslatable extends Error {
  /** Set by the caller that knows which line it was. */
  line?: Line;
}

export interface Operand {
  type: string;
  value: string;
  /** Alive2 repeats a parameter's attributes at each use. */
  attributes: string[];
}

export const spell = ({ type, value }: Operand) => `${type} ${value}`;

export const isType = (word: string) => /^(i\d+|half|bfloat|float|double|fp128|ptr|void|[<[{].*)$/.test(word);

// i64 noundef %x   <2 x i8> { 5, poison }   nonnull ptr addrspace(1) %p   or a bare value, whose type is known
export function readOperand(text: string | undefined, knownType?: string): Operand {
  const words = splitOutside(text ?? '', ' ');
  const value = words.pop();
  const at = words.findIndex(isType);
  const type = at < 0 ? knownType : words.splice(at, words[at + 1]?.startsWith('addrspace') ? 2 : 1).join(' ');
  if (!type || !value) throw new Untranslatable();
  return { type, value: constant(value, type), attributes: words };
}

// <4 x i32>   [2 x float]
export function shapeOf(type: string): { count?: string; element: string } {
  const [, count, element = type] = /^[<[](\d+) x (.*)[>\]]$/.exec(type) ?? [];
  return { count, element };
}

/** As in the name of an overloaded intrinsic. */
export function mangle(type: string): string {
  const { count, element } = shapeOf(type);
  const floats: Record<string, string> = { half: 'f16', bfloat: 'bf16', float: 'f32', double: 'f64', fp128: 'f128' };
  const scalar = element.startsWith('ptr') ? `p${/\d+/.exec(element)?.[0] ?? 0}` : (floats[element] ?? element);
  return count ? `v${count}${scalar}` : scalar;
}

/** `i1`, or a vector of it that is as long as `type`. */
export function booleanFor(type: string): string {
  const { count } = shapeOf(type);
  return count ? `<${count} x i1>` : 'i1';
}

function constant(value: string, type: string): string {
  if (/^([%@]|poison$|undef$|zeroinitializer$|<)/.test(value)) return value;
  if (value.startsWith('{')) {
    const fields = type.startsWith('{') ? splitOutside(type.slice(1, -1), ',') : [];
    const elements = splitOutside(value.slice(1, -1), ',').map((element, index) =>
      spell(readOperand(element.replace('[padding]', 'poison'), fields[index] ?? shapeOf(type).element)),
    );
    return `${type[0]}${elements.join(', ')}${type.at(-1)}`;
  }
  if (type === 'i1' && /^[01]$/.test(value)) return String(value === '1');
  return isFloatName(type) ? floatConstant(value, type) : value;
}

/** Alive2 gives a decimal, or the bits in the type's own width: for `fp128`, in decimal. */
function floatConstant(value: string, type: FloatName): string {
  const isBits =
    type === 'fp128' ? /^\d+$/.test(value) : /^0x[\da-f]+$/i.test(value) && (value.length <= 10 || type === 'double');
  const literal = isBits ? `f0x${BigInt(value).toString(16)}` : value.replace(/^inf$/, '+inf');
  const spelled = portableFloat(literal, type);
  if (!spelled) throw new Untranslatable();
  return spelled;
}
