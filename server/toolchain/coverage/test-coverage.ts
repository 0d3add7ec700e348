// Records which regression tests reach each block.
import { withRoom } from './binary/columns';
import { markTest, wordsForTests } from './test-rows';

const headerWords = 2;

/** Which of some tests reach each block. A block's row has a bit for each test. */
export class TestCoverage {
  /** For each block, where its row starts, or 0 if no test reaches it. */
  private starts: Uint32Array = new Uint32Array();

  /** `words` holds the number of tests and the length of a row, and then each block followed by its row. */
  private constructor(
    private words: Uint32Array,
    private length: number,
  ) {
    for (let at = headerWords; at < length; at += 1 + this.rowWords) this.place(words[at]!, at + 1);
  }

  static forTests(most: number): TestCoverage {
    return new TestCoverage(Uint32Array.of(0, wordsForTests(most)), headerWords);
  }

  static fromBytes(bytes: Uint8Array): TestCoverage {
    const words = new Uint32Array(new Uint8Array(bytes).buffer);
    return new TestCoverage(words, words.length);
  }

  toBytes(): Uint8Array {
    return new Uint8Array(this.words.buffer, 0, 4 * this.length);
  }

  /** The number that were added. */
  get tests(): number {
    return this.words[0] ?? 0;
  }

  add(test: number, blocks: Uint32Array): void {
    this.words[0]!++;
    for (const block of blocks) {
      const start = this.starts[block] || this.newRow(block);
      markTest(this.words, start, test);
    }
  }

  /** The blocks' rows, one after another, for `TestRows`. */
  rowsOf(blocks: readonly number[]): Uint32Array {
    const { rowWords, words, starts } = this;
    const rows = new Uint32Array(blocks.length * rowWords);
    blocks.forEach((block, index) => {
      const start = starts[block];
      for (let word = 0; start && word < rowWords; word++) rows[index * rowWords + word] = words[start + word]!;
    });
    return rows;
  }

  private get rowWords(): number {
    return this.words[1]!;
  }

  private newRow(block: number): number {
    const start = this.length + 1;
    this.length = start + this.rowWords;
    this.words = withRoom(this.words, this.length);
    this.words[start - 1] = block;
    this.place(block, start);
    return start;
  }

  private place(block: number, start: number): void {
    this.starts = withRoom(this.starts, block + 1);
    this.starts[block] = start;
  }
}
