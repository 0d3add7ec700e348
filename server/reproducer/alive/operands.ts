/** Something that Alive2 prints has no spelling in IR. */
export class Untranslatable extends Error {}

export interface Operand {
  type: string;
  value: string;
  /** Alive2 repeats a parameter's attributes at each use. */
  attributes: string[];
}

export const spell = ({ type, value }: Operand) => `${type} ${value}`;

/** Splits at each separator that is outside all brackets. */
export function splitOutside(text: string, separator: ',' | ' '): string[] {
  const parts = [''];
  let depth = 0;
  for (const character of text) {
    if ('([{<'.includes(character)) depth++;
    else if (')]}>'.includes(character)) depth--;
    if (character === separator && depth === 0) parts.push('');
    else parts[parts.length - 1] += character;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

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
  return /^(half|bfloat|float|double|fp128)$/.test(type) ? floatConstant(value, type) : value;
}

const hex = (bits: bigint, digits: number) => bits.toString(16).toUpperCase().padStart(digits, '0');

/** Alive2 gives decimals, or the bits in the type's own width. IR wants a `float` as the bits of a `double`. */
function floatConstant(value: string, type: string): string {
  if (/^0x[HRL]/.test(value)) return value;
  if (type === 'fp128' && /^\d+$/.test(value)) {
    return `0xL${hex(BigInt.asUintN(64, BigInt(value)), 16)}${hex(BigInt(value) >> 64n, 16)}`;
  }
  const bits = /^0x[\da-f]+$/i.test(value) ? BigInt(value) : undefined;
  if (type === 'half' || type === 'bfloat') {
    return bits === undefined ? value : `0x${type === 'half' ? 'H' : 'R'}${hex(bits, 4)}`;
  }
  if (bits !== undefined && value.length > 10) return `0x${hex(bits, 16)}`;
  const buffer = Buffer.alloc(8);
  if (bits !== undefined) buffer.writeUInt32BE(Number(bits));
  const number = bits === undefined ? Number(value.replace(/inf$|oo$/, 'Infinity')) : buffer.readFloatBE();
  if (Number.isNaN(number)) {
    if (bits === undefined) throw new Untranslatable();
    // A conversion by the processor would quieten a signalling NaN.
    return `0x${hex(((bits >> 31n) << 63n) | (0x7ffn << 52n) | ((bits & 0x7fffffn) << 29n), 16)}`;
  }
  buffer.writeDoubleBE(type === 'float' ? Math.fround(number) : number);
  return `0x${hex(buffer.readBigUInt64BE(), 16)}`;
}
