// The lexer of the IR parser.
import type { Attributes, Type } from '../model';

/** Text that the reader does not know. It is caught at each instruction and each top-level entity. */
export class Unreadable extends Error {}

/** What the module defines, and may use before it does. */
export interface Definitions {
  namedType(name: string): Type;
  attributeGroup(name: string): Attributes;
}

const blank = /(?:\s+|;.*|\/\*[^]*?\*\/)*/y;
//             c"text"  %"a b"   %x @f !3 #0 $c   1.0e+00 -inf i32 ...      anything else
const token = /[c%@!$]?"[^"]*"|[%@!#$^][-\w.$\\]+|[-+\w.$]+|[^]/y;
const closers: Record<string, string | undefined> = { '(': ')', '[': ']', '{': '}', '<': '>' };

/** Walks the tokens of IR text. */
export class Cursor {
  /** The next token, or '' at the end. */
  token = '';
  start = 0;
  /** Where the token before it ended. */
  previousEnd = 0;

  constructor(
    readonly text: string,
    readonly definitions: Definitions,
    from = 0,
    private readonly limit = text.length,
  ) {
    this.moveTo(from);
  }

  moveTo(offset: number): void {
    this.previousEnd = blank.lastIndex = offset;
    blank.test(this.text);
    this.start = token.lastIndex = blank.lastIndex;
    const found = this.start < this.limit && token.test(this.text);
    this.token = found ? this.text.slice(this.start, token.lastIndex) : '';
  }

  take(): string {
    const taken = this.token;
    if (!taken) throw new Unreadable();
    this.moveTo(this.start + taken.length);
    return taken;
  }

  /** The token after the next. */
  peek(): string {
    const { start, token, previousEnd } = this;
    this.moveTo(start + token.length);
    const second = this.token;
    [this.start, this.token, this.previousEnd] = [start, token, previousEnd];
    return second;
  }

  at(expected: string): boolean {
    return this.token === expected;
  }

  accept(expected: string): boolean {
    if (this.token !== expected) return false;
    this.take();
    return true;
  }

  expect(expected: string): void {
    if (!this.accept(expected)) throw new Unreadable();
  }

  number(): number {
    if (!/^\d+$/.test(this.token)) throw new Unreadable();
    return Number(this.take());
  }

  get startsLine(): boolean {
    return this.text.slice(this.previousEnd, this.start).includes('\n');
  }

  /** Items between commas, up to and past `closer`. */
  list<T>(closer: string, item: () => T): T[] {
    const items: T[] = [];
    while (!this.accept(closer)) {
      if (items.length > 0) this.expect(',');
      items.push(item());
    }
    return items;
  }

  /** Passes one token, or a bracket with all that it holds. Returns the text inside the bracket. */
  skip(): string {
    const closer = closers[this.take()[0]!];
    const from = this.previousEnd;
    if (!closer) return '';
    while (this.token && this.token !== closer) this.skip();
    const inside = this.text.slice(from, this.start).trim();
    this.accept(closer);
    return inside;
  }

  /** Passes what is left of the line, and of any bracket that opens on it. */
  skipLine(): void {
    while (this.token && !this.startsLine) this.skip();
  }
}

/** Gives the line of each offset, for offsets that only grow. */
export function lineCounter(text: string, from = 0, line = 1): (offset: number) => number {
  let next = text.indexOf('\n', from);
  return (offset) => {
    for (; next >= 0 && next < offset; next = text.indexOf('\n', next + 1)) line++;
    return line;
  };
}
