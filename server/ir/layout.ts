// Computes sizes, alignments and offsets from a data layout string.
import type { Type } from './model';

const roundUp = (size: number, align: number) => Math.ceil(size / align) * align;
const naturalAlign = (bits: number) => 2 ** Math.ceil(Math.log2(Math.max(1, bits / 8)));

/** Sizes, alignments and offsets in bytes, as a `target datalayout` gives them. */
export class DataLayout {
  readonly bigEndian: boolean;
  /** `i64` → 8 */
  private readonly aligns = new Map(Object.entries({ i1: 1, i8: 1, i16: 2, i32: 4, i64: 4, a: 1 }));
  private readonly pointers = new Map([[0, { bits: 64, align: 8, indexBits: 64 }]]);
  private readonly fieldAligns = new WeakMap<Type, number>();
  private readonly structs = new WeakMap<Type, number[]>();

  constructor(text: string) {
    const parts = text.split('-');
    this.bigEndian = parts.includes('E');
    for (const part of parts) {
      const [name = '', ...rest] = part.split(':');
      const [first = 0, second = 8, , indexBits] = rest.map(Number);
      const pointer = /^p[ue]*(\d*)$/.exec(name);
      if (pointer) {
        this.pointers.set(Number(pointer[1]), { bits: first, align: second / 8, indexBits: indexBits ?? first });
      } else if (/^([ifv]\d+|a0?)$/.test(name)) this.aligns.set(name.replace('a0', 'a'), Math.max(1, first / 8));
    }
  }

  pointer(space: number) {
    return this.pointers.get(space) ?? this.pointers.get(0)!;
  }

  bitsOf(type: Type): number {
    switch (type.kind) {
      case 'int':
      case 'float':
        return type.bits;
      case 'ptr':
        return this.pointer(type.space).bits;
      case 'vector':
        return type.length * this.bitsOf(type.element);
      case 'array':
        return type.length * this.sizeOf(type.element) * 8;
      case 'struct':
        return this.offsetsOf(type).at(-1)! * 8;
      default:
        return 0;
    }
  }

  /** The bytes that a store writes. */
  storeSizeOf(type: Type): number {
    return Math.ceil(this.bitsOf(type) / 8);
  }

  /** The distance between two of them in an array. */
  sizeOf(type: Type): number {
    return roundUp(this.storeSizeOf(type), this.alignOf(type));
  }

  alignOf(type: Type): number {
    switch (type.kind) {
      case 'int':
        return this.aligns.get(type.text) ?? this.alignOfUnlisted(type.bits);
      case 'float':
      case 'vector':
        return this.aligns.get(type.kind[0]! + this.bitsOf(type)) ?? naturalAlign(this.bitsOf(type));
      case 'ptr':
        return this.pointer(type.space).align;
      case 'array':
        return this.alignOf(type.element);
      case 'struct':
        return type.packed ? 1 : Math.max(this.aligns.get('a')!, this.alignOfFields(type));
      default:
        return 1;
    }
  }

  /** Of each field, and then of the struct's end. */
  offsetsOf(type: Type & { kind: 'struct' }): number[] {
    let offsets = this.structs.get(type);
    if (offsets) return offsets;
    let end = 0;
    offsets = type.fields.map((field) => {
      const offset = type.packed ? end : roundUp(end, this.alignOf(field));
      end = offset + this.sizeOf(field);
      return offset;
    });
    offsets.push(type.packed ? end : roundUp(end, this.alignOfFields(type)));
    this.structs.set(type, offsets);
    return offsets;
  }

  private alignOfFields(type: Type & { kind: 'struct' }): number {
    if (!this.fieldAligns.has(type))
      this.fieldAligns.set(type, Math.max(1, ...type.fields.map((it) => this.alignOf(it))));
    return this.fieldAligns.get(type)!;
  }

  /** That of the next wider integer that is listed, or else of the widest. */
  private alignOfUnlisted(bits: number): number {
    const listed = [...this.aligns.keys()].filter((name) => name[0] === 'i').map((name) => Number(name.slice(1)));
    listed.sort((a, b) => a - b);
    return this.aligns.get(`i${listed.find((width) => width > bits) ?? listed.at(-1)}`)!;
  }
}
