import type { Section } from './elf';

/**
 * The address of the byte that holds the condition of the jump that ends a block, or 0. Unoptimised code ends a
 * two-way block with a conditional jump and perhaps a plain one. Bytes read backwards can mislead, so a match counts
 * only if it jumps to the start of a known block.
 */
export function findConditionalJump(text: Section, start: number, end: number, blockStarts: Set<number>): number {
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
