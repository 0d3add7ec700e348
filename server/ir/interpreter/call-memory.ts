// Lays out the memory that one call of a function uses, for a real process to set up and read back.
import { isInternal } from '../model';
import { plainByte } from './machine/bytes';
import type { Byte, MemoryObject } from './machine/objects';
import type { Run } from './machine/run';

/** Bytes at an address, or at an offset in a global. No two share a page. */
export interface Region {
  object: MemoryObject;
  offset: number;
  /** Absent for a global, which lies where the linker puts it. */
  address?: bigint;
  before: Buffer;
  after: Byte[];
}

export const pageSize = 4096;
/** A store that is too wide shows in the bytes around it. */
const margin = 16;
const mostBytes = 1 << 14;
const filler = (offset: number) => BigInt((offset * 37 + 0xa5) & 255);

/** Undefined where the memory cannot be made as the interpreter had it. */
export function regionsOf({ memory, program }: Run): Region[] | undefined {
  const regions: Region[] = [];
  for (const object of memory.named.values()) {
    const global = program.module.globals.get(object.name);
    if (object.kind !== 'input' && (!global || isInternal(global) || (object.constant && global.initializer))) continue;
    for (const [from, to] of rangesIn(object)) {
      if (to - from > mostBytes) return undefined;
      const offsets = Array.from({ length: to - from }, (_, at) => from + at);
      const before = offsets.map((at) => plainByte(object.initial.get(at) ?? object.blank ?? filler(at)));
      if (before.some((byte) => typeof byte !== 'bigint')) return undefined;
      const after = offsets.map((at, index) => object.bytes.get(at) ?? before[index]!);
      const address = object.kind === 'input' ? object.anchor + BigInt(from) : undefined;
      regions.push({ object, offset: from, address, before: Buffer.from(before.map(Number)), after });
    }
  }
  return regions;
}

/** Whether the call leaves something behind that the next one cannot undo. */
export const changesHiddenState = ({ memory, program }: Run) =>
  [...memory.named.values()].some(({ name, bytes }) => {
    const global = program.module.globals.get(name);
    return bytes.size > 0 && !!global && isInternal(global);
  });

function rangesIn(object: MemoryObject): [number, number][] {
  const [first, end] = object.needed ?? [];
  const ends = first === undefined || first === end ? [] : [first, end! - 1];
  const ranges: [number, number][] = [];
  for (const at of [...ends, ...object.initial.keys(), ...object.bytes.keys()].sort((a, b) => a - b)) {
    const last = ranges.at(-1);
    if (last && at - margin < last[1] + pageSize) last[1] = at + 1 + margin;
    else ranges.push([at - margin, at + 1 + margin]);
  }
  return ranges.map(([from, to]) => [Math.max(from, object.from), Math.min(to, object.to)]);
}
