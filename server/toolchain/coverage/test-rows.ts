// Counts over the bit matrix of blocks and tests.

import { range } from 'lodash-es';

function bitsIn(word: number): number {
  const pairs = word - ((word >>> 1) & 0x55555555);
  const nibbles = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((nibbles + (nibbles >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

export const wordsForTests = (tests: number) => Math.ceil(tests / 32);

export function markTest(words: Uint32Array, rowStart: number, test: number): void {
  words[rowStart + (test >> 5)]! |= 1 << test;
}

/** Reads rows of equal length, one for each block, with a bit for each test that reaches the block. */
export class TestRows {
  private readonly rowWords: number;

  constructor(
    private readonly words: Uint32Array,
    private readonly blocks: number,
  ) {
    this.rowWords = words.length / blocks;
  }

  /** For each block, how many tests reach it: of all, or of the chosen ones. */
  counts(chosen?: number[]): Float32Array {
    const { words, rowWords } = this;
    const among = new Uint32Array(rowWords).fill(chosen ? 0 : -1);
    for (const test of chosen ?? []) markTest(among, 0, test);
    const counts = new Float32Array(this.blocks);
    for (let block = 0; block < counts.length; block++) {
      for (let at = 0; at < rowWords; at++) counts[block]! += bitsIn(words[block * rowWords + at]! & among[at]!);
    }
    return counts;
  }

  testsOf(block: number): number[] {
    const row = this.words.subarray(block * this.rowWords);
    return range(32 * this.rowWords).filter((test) => row[test >> 5]! & (1 << test));
  }

  /** For each test, the sum of the weights of the blocks that it reaches. */
  totals(weights: Float32Array): Float64Array {
    const { words, rowWords } = this;
    const totals = new Float64Array(32 * rowWords);
    weights.forEach((weight, block) => {
      for (let at = 0; weight && at < rowWords; at++) {
        for (let bits = words[block * rowWords + at]!; bits; bits &= bits - 1) {
          totals[32 * at + 31 - Math.clz32(bits & -bits)]! += weight;
        }
      }
    });
    return totals;
  }

  /** For each block, a text that is equal just where the same tests reach it. */
  keys(): string[] {
    const bytes = Buffer.from(this.words.buffer, this.words.byteOffset, this.words.byteLength);
    const size = 4 * this.rowWords;
    return Array.from({ length: this.blocks }, (_, block) =>
      bytes.toString('latin1', size * block, size * (block + 1)),
    );
  }
}
