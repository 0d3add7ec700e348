// Pointers, the objects that they point into, and the bytes that those hold.
import type { Instruction } from '../../model';
import type { Captures } from './effects';
import { anyValue, poison, UNDEF, type Bits } from './vague';

export class Pointer {
  constructor(
    readonly address: bigint,
    /** Its provenance. Null has none, and that of a pointer made from an integer is unknown. */
    readonly object?: MemoryObject | 'unknown',
    /** The parameters that it is based on. */
    readonly via: readonly Restriction[] = [],
  ) {}

  movedTo(address: bigint): Pointer {
    return new Pointer(address, this.object, this.via);
  }
}

export const nullPointer = new Pointer(0n);

/** Part of a stored pointer, which keeps its provenance. */
export class PointerByte {
  constructor(
    readonly pointer: Pointer,
    readonly index: number,
    /** This part of its address. */
    readonly bits: Bits,
  ) {}
}

export type Byte = Bits | PointerByte | typeof poison;

export const undefByte = anyValue(8, UNDEF);

export class MemoryObject {
  /** What the run has written. */
  bytes = new Map<number, Byte>();
  /** What it held at the start, as far as that has been asked for. */
  readonly initial = new Map<number, Byte>();
  /** The rest of what it held at the start, unless that is an input. */
  blank: Byte | undefined = undefByte;
  alive = true;
  constant = false;
  /** The offsets that the run needed it to span. */
  needed?: [number, number];

  constructor(
    readonly name: string,
    /** The first two kinds have the same address on both sides. The others may be anywhere. */
    readonly kind: 'input' | 'global' | 'internal' | 'function' | 'stack' | 'heap',
    /** The address of offset 0. */
    readonly anchor: bigint,
    readonly from: number,
    readonly to: number,
    readonly align: number,
    /** Later objects have higher numbers, and those that were there at the start have 0. */
    readonly serial = 0,
  ) {}

  get isShared(): boolean {
    return this.kind === 'input' || this.kind === 'global';
  }

  /** A pointer to offset 0. */
  get base(): Pointer {
    return new Pointer(this.anchor, this);
  }

  offsetOf(address: bigint): number {
    return Number(address - this.anchor);
  }

  spans(offset: number, size: number): boolean {
    if (offset < this.from || offset + size > this.to) return false;
    if (this.kind !== 'input') return true;
    const needed = (this.needed ??= [offset, offset]);
    [needed[0], needed[1]] = [Math.min(needed[0], offset), Math.max(needed[1], offset + size)];
    return true;
  }
}

export const objectOf = (value: unknown) =>
  value instanceof Pointer && value.object !== 'unknown' ? value.object : undefined;

/** One call of a function. */
export interface Activation {
  /** The instruction that made the call, unless it is the first. */
  site?: Instruction;
  /** Objects with a higher number were made during this call. */
  serial: number;
  running: boolean;
}

/** What a function promises about the pointers that are based on one of its parameters, while it runs. */
export interface Restriction {
  frame: Activation;
  name: string;
  allowed: number;
  captures: Captures;
  mayFree: boolean;
  /** For `initializes`: the offsets in the object that have still to be written. */
  uninitialized?: Set<number>;
  /** For `dead_on_return`: the offsets that it covers, and those of them that were written. */
  dead?: { from: number; to: number; written: Set<number> };
  object?: MemoryObject;
  /** For `noalias`: how each byte was accessed, through the parameter (low bits) and otherwise (high bits). */
  accesses?: Map<number, number>;
}
