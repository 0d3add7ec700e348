// The input of a run, which grows as the run asks for values.
import type { DataLayout } from '../../layout';
import { intType, type Type } from '../../model';
import type { Given, World } from '../machine/world';

/** One scalar of an input. */
export interface Cell {
  name: string;
  type: Type;
  value: Given;
  /** For the contents of memory. */
  at?: { object: string; offset: number };
}

/** Plain data from which a run can be repeated. */
export interface Input {
  cells: Cell[];
  /** Where each input object starts and ends. One that is not listed is as large as can be. */
  extents: Record<string, [number, number]>;
  /** For the target's choices. */
  seed: number;
}

/** Makes up a value that the input lacks, given those that are in use. */
export type Supply = (type: Type, used: Cell[]) => Given;

/** A world that starts from an input, and adds to it whatever else a run asks for. */
export class GrowingWorld implements World {
  readonly used: Cell[] = [];
  private readonly offered: Map<string, Cell>;
  private readonly named = new Map<string, Cell>();
  private readonly bytes = new Map<string, Map<number, Cell>>();

  constructor(
    private readonly start: Input,
    private readonly supply: Supply,
    private readonly layout: DataLayout,
  ) {
    this.offered = new Map(start.cells.map((cell) => [cell.name, cell]));
  }

  /** Only what was asked for. */
  get input(): Input {
    return { cells: this.used, extents: this.start.extents, seed: this.start.seed };
  }

  value(name: string, type: Type): Given {
    const key = `${name} ${type.text}`;
    if (!this.named.has(key)) this.named.set(key, this.take(name, type));
    return this.named.get(key)!.value;
  }

  content(object: string, offset: number, wanted: Type) {
    let bytes = this.bytes.get(object);
    if (!bytes) this.bytes.set(object, (bytes = new Map()));
    let cell = bytes.get(offset);
    if (!cell) {
      const name = `${object}${offset < 0 ? '' : '+'}${offset}`;
      const offsetsOf = (type: Type) => Array.from({ length: this.layout.storeSizeOf(type) }, (_, at) => offset + at);
      const type = offsetsOf(wanted).some((at) => bytes.has(at)) ? intType(8) : wanted;
      cell = this.take(name, type, { object, offset });
      for (const at of offsetsOf(type)) bytes.set(at, cell);
    }
    return { offset: cell.at!.offset, type: cell.type, value: cell.value };
  }

  extent(object: string) {
    return this.start.extents[object];
  }

  private take(name: string, type: Type, at?: Cell['at']): Cell {
    let cell = this.offered.get(name);
    if (cell?.type.text !== type.text) {
      let value = this.supply(type, this.used);
      // LLVM copies memory through integers, which is wrong only for poison, and known. So memory holds none.
      while (at && value === 'poison') value = this.supply(type, this.used);
      cell = { name, type, value, at };
    }
    this.used.push(cell);
    return cell;
  }
}

export const plainest: Supply = (type) => (type.kind === 'ptr' ? { offset: 0n } : 0n);

export const withCell = (input: Input, index: number, value: Given): Input => ({
  ...input,
  cells: input.cells.with(index, { ...input.cells[index]!, value }),
});
