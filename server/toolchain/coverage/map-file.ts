// The file format of a block map.
import type { SourceFunction } from './types';

/** Raise it when the file's layout or the way it is filled changes. `prepare` then writes the maps again. */
export const blockMapVersion = 3;

export interface MapHeader {
  version: number;
  id: string;
  canFlip: boolean;
  files: { path: string; hash: string }[];
  functions: (Omit<SourceFunction, 'path'> & { file: number })[];
}

const columnNames = [
  // By block. Functions count from 1; 0 marks a block that is not ranked.
  'functions',
  'lines',
  'endLines',
  'branches',
  // The first block of each compiled function.
  'entries',
  // By address, for stacks: where a block or a line starts. Blocks count from 1; 0 marks a gap.
  'rowAddresses',
  'rowBlocks',
  'rowLines',
] as const;

export type MapColumns = Record<(typeof columnNames)[number], Uint32Array>;

/** The file is a length, a JSON header padded to four bytes, and then each column behind its length. */
export function encodeMap(header: MapHeader, columns: MapColumns): Buffer {
  const json = Buffer.from(JSON.stringify(header));
  const padded = Buffer.concat([json, Buffer.from(' '.repeat(-json.length & 3))]);
  const bytesOf = (words: Uint32Array) => Buffer.from(words.buffer, words.byteOffset, words.byteLength);
  const parts = [padded, ...columnNames.map((name) => bytesOf(columns[name]))];
  return Buffer.concat(parts.flatMap((part) => [bytesOf(Uint32Array.of(part.length)), part]));
}

export function decodeMap(data: Buffer): { header: MapHeader; columns: MapColumns } {
  let at = 0;
  const nextPart = () => {
    const start = at + 4;
    at = start + data.readUInt32LE(at);
    if (at > data.length) throw new RangeError('The block map is cut short.');
    return data.subarray(start, at);
  };
  const header = JSON.parse(nextPart().toString()) as MapHeader;
  const columns = columnNames.map((name) => {
    const part = nextPart();
    return [name, new Uint32Array(part.buffer, part.byteOffset, part.length / 4)];
  });
  return { header, columns: Object.fromEntries(columns) as MapColumns };
}
