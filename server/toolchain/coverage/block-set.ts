// A set of the blocks that one run executed.

/** The blocks of one run. A `Set` of so many is slow to fill. */
export class BlockSet {
  private readonly flags: Uint8Array;

  constructor(private readonly blocks: Uint32Array) {
    this.flags = new Uint8Array(blocks.reduce((a, b) => Math.max(a, b), 0) + 1);
    for (let at = 0; at < blocks.length; at++) this.flags[blocks[at]!] = 1;
  }

  has(block: number): boolean {
    return block < this.flags.length && this.flags[block] === 1;
  }

  notIn(other: BlockSet | undefined): Uint32Array {
    return this.blocks.filter((block) => !other?.has(block));
  }

  [Symbol.iterator](): Iterator<number> {
    return this.blocks.values();
  }
}
