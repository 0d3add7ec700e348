// Finds the conditional jump that ends a block of machine code.
import type { Section } from './elf';

/**
 * Finds the conditional jump that ends the block in [start, end). The answer is the address of a byte whose lowest bit
 * inverts the condition, or 0. Unoptimised code ends a two-way block with such a jump, and perhaps plain ones.
 */
type BranchFinder = (text: Section, start: number, end: number, blockStarts: Set<number>) => number;

/** By the machine number of an ELF header. */
export const branchFinders: Partial<Record<number, BranchFinder>> = { 62: findX86Branch, 183: findAArch64Branch };

/** Bytes read backwards can mislead, so a match counts only if it jumps to the start of a known block. */
function findX86Branch(text: Section, start: number, end: number, blockStarts: Set<number>): number {
  const byte = (address: number) => text.data[address - text.address]!;
  const shortTarget = (next: number) => next + text.data.readInt8(next - 1 - text.address);
  const nearTarget = (next: number) => next + text.data.readInt32LE(next - 4 - text.address);

  const ends = [end];
  if (end - 5 > start && byte(end - 5) === 0xe9 && blockStarts.has(nearTarget(end))) ends[0] = end - 5;
  else if (end - 2 > start && byte(end - 2) === 0xeb && blockStarts.has(shortTarget(end))) ends.unshift(end - 2);

  for (const next of ends) {
    const isNear = next - 6 >= start && byte(next - 6) === 0x0f && byte(next - 5) >> 4 === 8;
    if (isNear && blockStarts.has(nearTarget(next))) return next - 5;
    const isShort = next - 2 >= start && byte(next - 2) >> 4 === 7;
    if (isShort && blockStarts.has(shortTarget(next))) return next - 2;
  }
  return 0;
}

function findAArch64Branch(text: Section, start: number, end: number): number {
  for (let address = end - 4; address >= start; address -= 4) {
    const topByte = text.data[address + 3 - text.address]!;
    // b.cond has its condition in the lowest bits.
    if (topByte === 0x54) return address;
    // cbz and tbz differ from cbnz and tbnz in bit 24.
    if ((topByte & 0x7c) === 0x34) return address + 3;
    const isPlainJump = (topByte & 0xfc) === 0x14;
    if (!isPlainJump) break;
  }
  return 0;
}
