// The memory of a run: allocation, loads and stores.
import type { DataLayout } from '../../layout';
import { intType, type Instruction, type Type } from '../../model';
import { Aliasing, type AliasingContext } from './aliasing';
import { ones } from './bits';
import { Codec } from './bytes';
import { MemoryObject, objectOf, Pointer, undefByte, type Byte } from './objects';
import { hideUninitialized, noteWrite } from './pointee';
import { notModelled, Stop, undefinedBehaviour, unsure } from './stop';
import { poison, vague, Vague, type Bits } from './vague';
import type { Scalar, Value } from './values';
import { inputAnchor, inputObjects, regionSize, type Given, type World } from './world';

const byteType = intType(8);
const longestAccess = 1 << 24;

/** Hands out addresses from two of an address space's regions. */
class Arena {
  private readonly used = new Map<number, number>();

  constructor(private readonly firstRegion: number) {}

  take(size: number, align: number, pointerBits: number): bigint {
    const region = regionSize(pointerBits);
    const start = Math.ceil((this.used.get(pointerBits) ?? this.firstRegion * region) / align) * align;
    if (start + size >= (this.firstRegion + 2) * region) notModelled('objects as large as these');
    this.used.set(pointerBits, start + size + 1);
    return BigInt(start);
  }
}

/** Gives each global that others can name one address, for all the runs of a comparison. */
export class SharedAddresses {
  private readonly arena = new Arena(inputObjects + 1);
  private readonly taken = new Map<string, bigint>();

  of(name: string, size: number, align: number, pointerBits: number): bigint {
    // A pass may raise the alignment of a global that its module defines.
    const generous = Math.max(align, Math.min(4096, regionSize(pointerBits) / 64));
    if (!this.taken.has(name)) this.taken.set(name, this.arena.take(size, generous, pointerBits));
    return this.taken.get(name)!;
  }
}

export interface AccessObserver {
  accessed?(object: MemoryObject, offset: number, size: number, writes: boolean): void;
}

/** What memory needs of the run. */
interface MemoryContext extends AliasingContext {
  readonly layout: DataLayout;
  readonly options: { world: World; observer?: AccessObserver };
  effects: number;
  global(name: string): Value;
  spend(steps: number): void;
  nullIsValid(): boolean;
}

export class Memory {
  /** Input objects and globals, once the run has met them. */
  readonly named = new Map<string, MemoryObject>();
  readonly codec: Codec;
  readonly aliasing: Aliasing;
  serial = 0;
  private readonly arena = new Arena(inputObjects + 3);

  constructor(private readonly run: MemoryContext) {
    this.codec = new Codec(run.layout, run.coversAll, run.isSource, (pointer, bits) => this.addressOf(pointer, bits));
    this.aliasing = new Aliasing(run);
  }

  allocate(name: string, kind: MemoryObject['kind'], size: number, align: number, space = 0): MemoryObject {
    const anchor = this.arena.take(size, align, this.run.layout.pointer(space).bits);
    const serial = kind === 'stack' || kind === 'heap' ? ++this.serial : 0;
    return new MemoryObject(name, kind, anchor, 0, size, align, serial);
  }

  /** As `ptrtoint` gives it. Of an object that may be anywhere, only the alignment is known. */
  addressOf<T extends Scalar>(pointer: T, bits: number): Bits | Exclude<T, Pointer> {
    if (!(pointer instanceof Pointer)) return pointer as Exclude<T, Pointer>;
    const object = objectOf(pointer);
    if (!object || object.isShared || !this.run.coversAll) return pointer.address;
    return vague(pointer.address, ones(bits) & -BigInt(object.align));
  }

  /** Undefined where that depends on where its object is. */
  isAligned(pointer: Pointer, align: number): boolean | undefined {
    if (align <= 1) return true;
    const object = objectOf(pointer);
    if (object && !object.isShared && align > object.align) return this.run.coversAll ? undefined : false;
    return (pointer.address & BigInt(align - 1)) === 0n;
  }

  given(value: Given, type: Type): Scalar {
    if (typeof value !== 'object') return value;
    const bits = this.run.layout.bitsOf(type);
    if (!value.object) return new Pointer(value.offset & ones(bits));
    const object = value.object[0] === '@' ? objectOf(this.run.global(value.object)) : this.input(value.object, bits);
    return new Pointer(((object?.anchor ?? 0n) + value.offset) & ones(bits), object);
  }

  private input(name: string, bits: number): MemoryObject {
    let object = this.named.get(name);
    if (object) return object;
    const reach = regionSize(bits) / 2 - 1;
    const [from, to] = this.run.options.world.extent(name) ?? [-reach, reach];
    object = new MemoryObject(name, 'input', inputAnchor(name, bits), from, to, 1);
    object.blank = undefined;
    this.named.set(name, object);
    return object;
  }

  /** The object that holds `size` bytes at the pointer. `verb` words the undefined behaviour if none does. */
  locate(pointer: Value, size: number, align: number, verb: string): [MemoryObject, number] {
    if (pointer instanceof Vague && this.run.coversAll) unsure(`${verb} through a pointer that is not fixed`);
    if (pointer === poison) undefinedBehaviour(`${verb} through poison`, true);
    if (!(pointer instanceof Pointer)) undefinedBehaviour(`${verb} through undef`);
    const { object, address } = pointer;
    if (object === 'unknown') unsure(`${verb} through a pointer that was made from an integer`);
    if (!object && this.run.nullIsValid()) unsure(`${verb} through null, which may be valid here`);
    if (!object) undefinedBehaviour(`${verb} through ${address ? 'a pointer to no object' : 'null'}`);
    const offset = object.offsetOf(address);
    if (!object.spans(offset, size)) undefinedBehaviour(`${verb} outside ${object.name}`);
    if (!object.alive && object.kind === 'heap') undefinedBehaviour(`${verb} memory that was freed`);
    const aligned = this.isAligned(pointer, align);
    if (aligned === undefined) unsure(`${verb} at an address that need not be aligned to ${align}`);
    if (!aligned) undefinedBehaviour(`${verb} at an address that is not aligned to ${align}`);
    return [object, offset];
  }

  initialByte(object: MemoryObject, offset: number, wanted = byteType): Byte {
    const byte = object.initial.get(offset) ?? object.blank;
    if (byte !== undefined) return byte;
    const content = this.run.options.world.content(object.name, offset, wanted);
    const bytes = this.codec.encode(this.given(content.value, content.type), content.type);
    bytes.forEach((byte, index) => object.initial.set(content.offset + index, byte));
    return object.initial.get(offset)!;
  }

  read(pointer: Value, size: number, align = 1, type?: Type, by?: Instruction): Byte[] {
    if (size === 0) return [];
    const [object, offset] = this.access(pointer, size, align, false, by);
    // A load may be hoisted out of the lifetime of a stack object.
    if (!object.alive) return new Array<Byte>(size).fill(this.run.coversAll ? poison : undefByte);
    if (type && object.blank === undefined) this.chooseContents(object, offset, type);
    const bytes: Byte[] = [];
    for (let at = offset; at < offset + size; at++) bytes.push(object.bytes.get(at) ?? this.initialByte(object, at));
    return hideUninitialized(pointer as Pointer, offset, bytes);
  }

  /** LLVM's passes disagree on whether the copy for a `byval` argument counts as a read by the caller. */
  readByValue(pointer: Value, size: number): Byte[] {
    if (size > 0) this.locate(pointer, size, 1, 'reads');
    try {
      return this.read(pointer, size);
    } catch (stop) {
      if (stop instanceof Stop && stop.kind === 'undefined') notModelled('a byval copy that attributes rule out');
      throw stop;
    }
  }

  /** Loads bytes and stores them back, as `writable` does. */
  rewrite(pointer: Pointer, size: number): void {
    const [object, offset] = this.locate(pointer, size, 1, 'writes');
    if (object.constant) undefinedBehaviour(`writes to the constant ${object.name}`);
    this.run.spend(size >> 2);
    this.aliasing.check(pointer, object, offset, size, true);
    for (const { dead } of pointer.via) {
      for (let at = offset; dead && at < Math.min(offset + size, dead.to); at++) dead.written.add(at);
    }
  }

  write(pointer: Value, bytes: Byte[], align = 1, by?: Instruction): void {
    if (bytes.length === 0) return;
    const [object, offset] = this.access(pointer, bytes.length, align, true, by);
    if (object.constant) undefinedBehaviour(`writes to the constant ${object.name}`);
    if (!object.alive) undefinedBehaviour(`writes to ${object.name} outside its lifetime`);
    bytes.forEach((byte, index) => object.bytes.set(offset + index, byte));
    noteWrite(pointer as Pointer, offset, bytes.length);
    this.aliasing.stored(bytes, object);
    this.run.effects++;
  }

  load(pointer: Value, type: Type, align = 1, by?: Instruction): Value {
    return this.codec.decode(this.read(pointer, this.run.layout.storeSizeOf(type), align, type, by), type);
  }

  store(pointer: Value, value: Value, type: Type, align = 1, by?: Instruction): void {
    this.write(pointer, this.codec.encode(value, type), align, by);
  }

  private access(pointer: Value, size: number, align: number, writes: boolean, by?: Instruction) {
    const place = this.locate(pointer, size, align, writes ? 'writes' : 'reads');
    if (place[0].kind === 'input' && this.run.coversAll) {
      // An access may be widened up to its alignment, and an atomic one to a word, so the object keeps room for that.
      const word = (by && /^(atomicrmw|cmpxchg)$/.test(by.opcode)) || by?.flags.includes('atomic') ? 8 : 1;
      place[0].spans(Math.floor(place[1] / word) * word, Math.max(size, align, word));
    }
    this.run.spend(size > longestAccess ? Infinity : size >> 2);
    this.aliasing.check(pointer as Pointer, ...place, size, writes, by);
    this.run.options.observer?.accessed?.(...place, size, writes);
    return place;
  }

  /** Input memory is made of values of the types that are first loaded from it, which a search can then vary. */
  private chooseContents(object: MemoryObject, offset: number, type: Type): void {
    const parts = this.codec.partsOf(type);
    if (parts) for (const [part, at] of parts) this.chooseContents(object, offset + at, part);
    else if (type.kind !== 'vector' && !object.bytes.has(offset)) this.initialByte(object, offset, type);
  }
}
