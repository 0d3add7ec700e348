// The IEEE 754 formats of LLVM: encoding, decoding and literals.
import type { FloatName } from './model';

/** A finite value is `mantissa` × 2^`exponent`, exactly. A NaN's mantissa is its fraction field. */
export interface Real {
  kind: 'finite' | 'infinite' | 'nan';
  negative: boolean;
  mantissa: bigint;
  exponent: number;
}

export const finite = (negative: boolean, mantissa: bigint, exponent = 0): Real => ({
  kind: 'finite',
  negative,
  mantissa,
  exponent,
});
export const infinite = (negative: boolean): Real => ({ kind: 'infinite', negative, mantissa: 0n, exponent: 0 });

export function bitLength(value: bigint): number {
  if (value < 0x100000000n) return 32 - Math.clz32(Number(value));
  const digits = value.toString(16);
  return (digits.length - 1) * 4 + 32 - Math.clz32(parseInt(digits[0]!, 16));
}

/** Exact to more than `bits` bits, with a last bit that tells of any remainder, so that it rounds as the ratio does. */
export function ratio(negative: boolean, top: bigint, bottom: bigint, exponent: number, bits: number): Real {
  const shift = Math.max(0, bits + 3 + bitLength(bottom) - bitLength(top));
  const scaled = top << BigInt(shift);
  return finite(negative, ((scaled / bottom) << 1n) | (scaled % bottom ? 1n : 0n), exponent - shift - 1);
}

/** An IEEE 754 binary format: its bits to exact values, and back. */
export class FloatFormat {
  readonly bits: number;
  readonly signBit: bigint;
  readonly quietBit: bigint;
  readonly infinity: bigint;
  readonly fractionMask: bigint;
  private readonly leadingBit: bigint;
  private readonly exponentShift: bigint;
  private readonly topExponent: number;
  /** The exponent of a denormal's last bit. */
  private readonly leastExponent: number;

  constructor(
    exponentBits: number,
    readonly fractionBits: number,
    /** x87 stores the leading bit that the others imply. */
    private readonly storesLeadingBit = false,
  ) {
    this.exponentShift = BigInt(fractionBits + Number(storesLeadingBit));
    this.bits = 1 + exponentBits + Number(this.exponentShift);
    this.signBit = 1n << BigInt(this.bits - 1);
    this.leadingBit = 1n << BigInt(fractionBits);
    this.quietBit = this.leadingBit >> 1n;
    this.fractionMask = this.leadingBit - 1n;
    this.topExponent = 2 ** exponentBits - 1;
    this.leastExponent = 2 - 2 ** (exponentBits - 1) - fractionBits;
    this.infinity = (BigInt(this.topExponent) << this.exponentShift) | (storesLeadingBit ? this.leadingBit : 0n);
  }

  magnitude = (bits: bigint) => bits & (this.signBit - 1n);
  isNan = (bits: bigint) => this.magnitude(bits) > this.infinity;
  isInfinite = (bits: bigint) => this.magnitude(bits) === this.infinity;
  isZero = (bits: bigint) => this.magnitude(bits) === 0n;
  isDenormal = (bits: bigint) => !this.isZero(bits) && this.magnitude(bits) < this.leadingBit;

  /** False for x87's unnormals and the like, which stand for no value. */
  isValid(bits: bigint): boolean {
    const hasExponent = this.magnitude(bits) >> this.exponentShift !== 0n;
    return !this.storesLeadingBit || hasExponent === ((bits & this.leadingBit) !== 0n);
  }

  decode(bits: bigint): Real {
    const negative = bits >= this.signBit;
    const field = Number(this.magnitude(bits) >> this.exponentShift);
    const fraction = bits & this.fractionMask;
    if (field === this.topExponent)
      return { kind: fraction ? 'nan' : 'infinite', negative, mantissa: fraction, exponent: 0 };
    if (field === 0) return finite(negative, fraction, this.leastExponent);
    return finite(negative, fraction | this.leadingBit, this.leastExponent + field - 1);
  }

  /** Rounds to nearest, ties to even. */
  encode({ kind, negative, mantissa, exponent }: Real): bigint {
    const sign = negative ? this.signBit : 0n;
    if (kind === 'nan') return sign | this.infinity | (mantissa & this.fractionMask || this.quietBit);
    if (kind === 'infinite') return sign | this.infinity;
    const length = bitLength(mantissa);
    let last = Math.max(this.leastExponent, exponent + length - this.fractionBits - 1);
    if (mantissa === 0n || last - exponent > length) return sign;
    const shift = BigInt(last - exponent);
    let kept = mantissa >> shift;
    if (shift > 0n) {
      const [rest, half] = [mantissa - (kept << shift), 1n << (shift - 1n)];
      if (rest > half || (rest === half && kept & 1n)) kept++;
      if (kept === this.leadingBit << 1n) [kept, last] = [this.leadingBit, last + 1];
    }
    if (kept < this.leadingBit) return sign | kept;
    const field = last - this.leastExponent + 1;
    if (field >= this.topExponent) return sign | this.infinity;
    return sign | (BigInt(field) << this.exponentShift) | (this.storesLeadingBit ? kept : kept & this.fractionMask);
  }

  /** A NaN keeps the top of its payload. */
  convert(bits: bigint, from: FloatFormat): bigint {
    const real = from.decode(bits);
    if (real.kind === 'nan') real.mantissa <<= BigInt(this.fractionBits - from.fractionBits);
    return this.encode(real);
  }

  fromNumber(value: number): bigint {
    scratch.setFloat64(0, value);
    return this.convert(scratch.getBigUint64(0), floatFormats.double);
  }

  toNumber(bits: bigint): number {
    scratch.setBigUint64(0, floatFormats.double.convert(bits, this));
    return scratch.getFloat64(0);
  }
}

const scratch = new DataView(new ArrayBuffer(8));

export const floatFormats: Record<FloatName, FloatFormat> = {
  half: new FloatFormat(5, 10),
  bfloat: new FloatFormat(8, 7),
  float: new FloatFormat(8, 23),
  double: new FloatFormat(11, 52),
  x86_fp80: new FloatFormat(15, 63, true),
  fp128: new FloatFormat(15, 112),
};

/** The bits of a literal such as `1.5e+00`, `0x3FF8000000000000` or `0xH3E00`, or LLVM 23's `f0x3FC00000` or `+qnan`. */
export function floatLiteral(text: string, format: FloatFormat): bigint | undefined {
  if (/^0x[\dA-F]+$/i.test(text)) return format.convert(BigInt(text), floatFormats.double);
  if (/^(f0x|0x[HRK])[\dA-Fa-f]+$/.test(text)) return BigInt(`0x${text.slice(3)}`);
  // The low half comes first.
  if (/^0xL[\dA-Fa-f]{32}$/.test(text)) return BigInt(`0x${text.slice(19)}${text.slice(3, 19)}`);

  const negative = text.startsWith('-');
  const unsigned = text.replace(/^[+-]/, '');
  if (unsigned === 'inf') return format.encode(infinite(negative));
  const nan = /^([qs]?)nan(?:\((0x[\dA-Fa-f]+)\))?$/.exec(unsigned);
  if (nan) {
    const mantissa = BigInt(nan[2] ?? 0) | (nan[1] === 's' ? 0n : format.quietBit);
    return format.encode({ kind: 'nan', negative, mantissa, exponent: 0 });
  }
  const hex = /^0x([\dA-F]+)\.([\dA-F]*)p([+-]?\d+)$/i.exec(unsigned);
  if (hex) return format.encode(finite(negative, BigInt(`0x${hex[1]}${hex[2]}`), Number(hex[3]) - 4 * hex[2]!.length));
  const decimal = /^(\d+)(?:\.(\d*))?(?:e([+-]?\d{1,4}))?$/i.exec(unsigned);
  if (!decimal) return undefined;
  const fraction = decimal[2] ?? '';
  const [digits, power] = [BigInt(decimal[1] + fraction), Number(decimal[3] ?? 0) - fraction.length];
  const scale = 10n ** BigInt(Math.abs(power));
  return format.encode(power < 0 ? ratio(negative, digits, scale, 0, format.bits) : finite(negative, digits * scale));
}
