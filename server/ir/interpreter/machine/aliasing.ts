// Checks memory accesses against noalias, memory attributes and alias metadata.
import type { Attributes, Instruction, IrFunction } from '../../model';
import { hasAliasTags, type AliasTags } from './alias-tags';
import { capturesOf, parameterAccess, pointerParts, READ, WRITE, type Effects } from './effects';
import {
  objectOf,
  Pointer,
  PointerByte,
  type Activation,
  type Byte,
  type MemoryObject,
  type Restriction,
} from './objects';
import { onReturn, pointeeStateOf } from './pointee';
import { undefinedBehaviour, unsure } from './stop';
import { scalarsOf, type Value } from './values';

/** What the checks need to know of the run. */
export interface AliasingContext {
  readonly coversAll: boolean;
  readonly isSource: boolean;
  readonly op?: { instruction: Instruction };
  readonly frames: Activation[];
  readonly program: { tags: AliasTags };
  readonly limitedFrames: (Activation & { code: { effects: Effects; source: IrFunction } })[];
}

/** Finds accesses that break what attributes and metadata promise. */
export class Aliasing {
  private exclusive: Restriction[] = [];
  /** Those that change memory when their function returns. */
  private readonly pending: Restriction[] = [];
  /** The instructions with alias metadata that accessed each byte, and whether they wrote it. */
  private readonly tagged = new Map<MemoryObject, Map<number, Map<Instruction, boolean>>>();

  constructor(private readonly run: AliasingContext) {}

  restrict(value: Value, name: string, attributes: Attributes, frame: Activation): Value {
    if (!(value instanceof Pointer)) return value;
    const restriction: Restriction = {
      frame,
      name,
      object: objectOf(value),
      allowed: parameterAccess(attributes),
      captures: capturesOf(attributes),
      mayFree: !attributes.has('nofree'),
      ...pointeeStateOf(value, attributes),
      accesses: attributes.has('noalias') ? new Map() : undefined,
    };
    if (restriction.accesses) this.exclusive.push(restriction);
    if (restriction.uninitialized) this.pending.push(restriction);
    return new Pointer(value.address, value.object, [...value.via.filter((it) => it.frame.running), restriction]);
  }

  leave(frame: Activation, result: Value): void {
    if (this.exclusive.length > 0) this.exclusive = this.exclusive.filter((it) => it.frame !== frame);
    while (this.pending.at(-1)?.frame === frame) onReturn(this.pending.pop()!, this.run.coversAll);
    for (const scalar of scalarsOf(result)) {
      if (scalar instanceof Pointer)
        this.escapes(scalar, (it) => it.frame === frame && it.captures.returned !== pointerParts.all);
    }
  }

  /** Whether a `noalias` parameter keeps everything but `pointer` away from the object. */
  isReserved(object: MemoryObject, pointer?: Pointer): boolean {
    return this.exclusive.some((it) => it.object === object && !pointer?.via.includes(it));
  }

  check(pointer: Pointer, object: MemoryObject, offset: number, size: number, writes: boolean, by?: Instruction) {
    if (object.constant) return;
    const [access, verb] = writes ? [WRITE, 'writes'] : [READ, 'reads'];
    // Memory that may only be written may still be read, as long as that cannot be observed.
    const needed = writes || this.run.coversAll ? access : READ | WRITE;
    for (const { frame, allowed, name } of pointer.via) {
      if (frame.running && !(allowed & needed)) this.forbid(`${verb} through ${name}, against its attributes`, writes);
    }
    for (const frame of this.run.limitedFrames) {
      if (object.serial > frame.serial) continue;
      const { effects, source } = frame.code;
      const allowed = pointer.via.some((it) => it.frame === frame) ? effects.argument : effects.other;
      if (!(allowed & needed)) this.forbid(`${verb} ${object.name}, against the attributes of ${source.name}`, writes);
    }
    for (const restriction of this.exclusive) {
      if (restriction.object !== object) continue;
      const mark = pointer.via.includes(restriction) ? access : access << 2;
      for (let at = offset; at < offset + size; at++) {
        const seen = (restriction.accesses!.get(at) ?? 0) | mark;
        restriction.accesses!.set(at, seen);
        if (seen & 3 && seen >> 2 && seen & (WRITE | (WRITE << 2))) {
          undefinedBehaviour(`${verb} memory that the noalias parameter ${restriction.name} shares`);
        }
      }
    }
    if (!this.run.coversAll) return;
    if (!this.run.isSource) return this.checkMetadata(object, offset, size, writes, by);
    // The metadata of a call is about all that the callee does to its caller's memory.
    const accessor = by ?? this.run.op?.instruction;
    if (writes && accessor && this.run.program.tags.usesConstantSpace(accessor))
      unsure('may write to a constant address space');
    this.checkMetadata(object, offset, size, writes, accessor);
    for (const { site, serial } of this.run.frames) {
      if (site && object.serial <= serial && hasAliasTags(site)) this.checkMetadata(object, offset, size, writes, site);
    }
    for (const field of (by && this.run.program.tags.copiedFields(by)) ?? []) {
      this.checkMetadata(
        object,
        offset + field.offset,
        Math.min(field.size, size - field.offset),
        writes,
        field.access,
      );
    }
  }

  /** As with a constant, reading memory that never changes counts as no access. */
  private forbid(why: string, writes: boolean): void {
    const { op, frames, program } = this.run;
    const accessors = [op?.instruction, ...frames.map(({ site }) => site)];
    if (writes || !accessors.some((it) => it && (program.tags.isInvariant(it) || program.tags.usesConstantSpace(it))))
      undefinedBehaviour(why);
  }

  stored(bytes: Byte[], into: MemoryObject): void {
    for (const byte of bytes) {
      if (!(byte instanceof PointerByte) || byte.index > 0) continue;
      this.captured(byte.pointer, pointerParts.all, into.serial);
    }
  }

  /** `serial` is that of the object which now holds these parts of it. A function's own objects capture nothing. */
  captured(value: Value, parts = pointerParts.all, serial = 0): void {
    if (!(value instanceof Pointer)) return;
    this.escapes(
      value,
      ({ frame, captures }) => frame.running && serial <= frame.serial && (parts & ~captures.elsewhere) !== 0,
    );
  }

  private escapes(pointer: Pointer, isBroken: (restriction: Restriction) => boolean): void {
    const broken = this.run.coversAll && pointer.via.find(isBroken);
    if (broken) unsure(`captures ${broken.name}, against its attributes`);
  }

  /** Scopes hold for one call or iteration, which is not followed. So a conflict is only a doubt. */
  private checkMetadata(object: MemoryObject, offset: number, size: number, writes: boolean, by?: Instruction) {
    const isTagged = by !== undefined && hasAliasTags(by);
    let bytes = this.tagged.get(object);
    if (!bytes && !isTagged) return;
    if (!bytes) this.tagged.set(object, (bytes = new Map()));
    const { tags } = this.run.program;
    const isInvariant = isTagged && tags.isInvariant(by);
    for (let at = offset; at < offset + size; at++) {
      let earlier = bytes.get(at);
      if (isInvariant && (writes || object.bytes.has(at))) unsure('takes memory that changed for invariant');
      // An access that has been here before has met all the others.
      if (by && earlier?.get(by) === writes) continue;
      for (const [other, wrote] of earlier ?? []) {
        if (writes && tags.isInvariant(other)) unsure('writes memory that was loaded as invariant');
        if ((writes || wrote) && by && tags.areDisjoint(by, other)) {
          unsure('accesses memory that its alias metadata rules out');
        }
      }
      if (!isTagged) continue;
      if (!earlier) bytes.set(at, (earlier = new Map()));
      earlier.set(by, writes || earlier.get(by) === true);
    }
  }
}
