// Writes floating-point literals in a spelling that every release of LLVM reads.
import { floatFormats, floatLiteral } from './floats';
import type { FloatName } from './model';

export const isFloatName = (type: string): type is FloatName => Object.hasOwn(floatFormats, type);

const hex = (bits: bigint, digits: number) => bits.toString(16).toUpperCase().padStart(digits, '0');

/** A literal in the hexadecimal spelling that every LLVM reads. Undefined for text that is no such literal. */
export function portableFloat(literal: string, type: FloatName): string | undefined {
  const bits = floatLiteral(literal, floatFormats[type]);
  if (bits === undefined) return undefined;
  if (type === 'half' || type === 'bfloat') return `0x${type === 'half' ? 'H' : 'R'}${hex(bits, 4)}`;
  if (type === 'x86_fp80') return `0xK${hex(bits, 20)}`;
  if (type === 'fp128') return `0xL${hex(BigInt.asUintN(64, bits), 16)}${hex(bits >> 64n, 16)}`;
  return `0x${hex(type === 'float' ? asDouble(bits) : bits, 16)}`;
}

function asDouble(bits: bigint): bigint {
  // A conversion by the processor would quieten a signalling NaN.
  if (floatFormats.float.isNan(bits)) return ((bits >> 31n) << 63n) | (0x7ffn << 52n) | ((bits & 0x7fffffn) << 29n);
  const buffer = Buffer.alloc(8);
  buffer.writeUInt32BE(Number(bits));
  buffer.writeDoubleBE(buffer.readFloatBE());
  return buffer.readBigUInt64BE();
}
