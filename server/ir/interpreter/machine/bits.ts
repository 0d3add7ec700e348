// Helpers for integers of any width, held as their unsigned bits.

const masks: bigint[] = [];
export const ones = (bits: number) => (masks[bits] ??= (1n << BigInt(bits)) - 1n);
export const signBit = (bits: number) => ones(bits - 1) + 1n;
export const signed = (value: bigint, bits: number) => BigInt.asIntN(bits, value);
export const truth = (holds: boolean) => (holds ? 1n : 0n);
