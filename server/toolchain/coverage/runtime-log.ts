// Reads the coverage and stacks that runtime.c records.
import { closeSync, openSync, readSync, unlinkSync } from 'node:fs';
import { attempt } from '../../base/storage/files';
import type { Coverage } from './types';

// The layout of `struct Log` in runtime.c, in 32-bit words.
const headerWords = 4;
const stackAreaWords = 1 << 18;
const recordWords = 4;
export const stackKinds = { watched: 1, sampled: 2, final: 3, path: 4 };

/** Reads and removes a run's log. Undefined where the run died before it made one. */
export function takeRuntimeLog(path: string, withCoverage: boolean) {
  const file = attempt(() => openSync(path, 'r'));
  if (file === undefined) return undefined;
  const readWords = (start: number, count: number) => {
    const words = new Uint32Array(count);
    readSync(file, words, 0, words.byteLength, start * 4);
    return words;
  };
  try {
    const [recordCount = 0, stackWords = 0, reachedLimit] = readWords(0, headerWords);
    // A flipped compiler may have written over the counts.
    if (stackWords > stackAreaWords || recordCount > 1 << 24) return undefined;
    const stackArea = readWords(headerWords, stackWords);
    const records = withCoverage && readWords(headerWords + stackAreaWords, recordCount * recordWords);
    const deathTime = stacksIn(stackArea, stackKinds.final)[0]?.time ?? Infinity;
    return {
      reachedLimit: reachedLimit === 1,
      coverage: records ? toCoverage(records, deathTime) : undefined,
      stacks: (kind: number) => stacksIn(stackArea, kind),
    };
  } finally {
    closeSync(file);
    unlinkSync(path);
  }
}

/** Records are in the order of their first run. Those after the death belong to the compiler's crash report. */
function toCoverage(records: Uint32Array, deathTime: number): Coverage {
  let length = records.length / recordWords;
  while (length > 0 && records[(length - 1) * recordWords + 1]! > deathTime) length--;
  const column = (offset: number) => {
    const values = new Uint32Array(length);
    for (let index = 0; index < length; index++) values[index] = records[index * recordWords + offset]!;
    return values;
  };
  const readTiming = () => {
    const last = column(2).map((time) => Math.min(time, deathTime));
    return { first: column(1), last, end: last.reduce((a, b) => Math.max(a, b), 0) };
  };
  let counts: Uint32Array | undefined;
  let timing: Coverage['timing'];
  // Most trials are only asked which blocks ran.
  return {
    blocks: column(0),
    get counts() {
      return (counts ??= column(3));
    },
    get timing() {
      return (timing ??= readTiming());
    },
  };
}

function stacksIn(area: Uint32Array, kind: number) {
  const stacks = [];
  for (let at = 0; at + 3 <= area.length; at += 3 + area[at + 2]!) {
    if (area[at] !== kind) continue;
    stacks.push({ time: area[at + 1]!, returnAddresses: area.subarray(at + 3, at + 3 + area[at + 2]!) });
  }
  return stacks;
}
