// Writes the calls that a harness makes, and reads what came of them. harness.c has the format.
import { describeEnd, type ProcessResult } from '../../../base/process/runner';
import { mismatchOf, type Call, type Mismatch } from '../../../ir/interpreter';
import type { Global } from '../../../ir/model';

export interface Planned {
  /** The function's place in the harness. */
  index: number;
  call: Call;
}

export function scriptOf(calls: readonly Planned[], globals: readonly Global[]): Buffer {
  const numbers = (...values: (number | bigint)[]) => Buffer.from(BigUint64Array.from(values.map(BigInt)).buffer);
  return Buffer.concat(
    calls.flatMap(({ index, call: { args, result, regions } }) => [
      numbers(index, args.length, result.length, regions.length),
      args,
      ...regions.flatMap(({ object, offset, address, before }) => [
        numbers(globals.findIndex(({ name }) => name === object.name) + 1, address ?? offset, before.length),
        before,
      ]),
    ]),
  );
}

/** How many calls were compared, and the first that went wrong. */
export function readOutcome<T extends Planned>(
  calls: readonly T[],
  process: ProcessResult,
): { compared: number; wrong?: T & Mismatch; stuck?: T } {
  const { stdout, signal, stopped } = process;
  let [at, compared] = [0, 0];
  for (const planned of calls) {
    const { result, regions } = planned.call;
    const size = regions.reduce((sum, { after }) => sum + after.length, result.length);
    if (stdout[at] === 0) at++;
    else if (at + 1 + size <= stdout.length) {
      const mismatch = mismatchOf(planned.call, stdout.subarray(at + 1, (at += 1 + size)));
      if (mismatch) return { compared, wrong: { ...planned, ...mismatch } };
      compared++;
    } else {
      // Time may run out over many calls, so one that seems to hang has to be run alone.
      const isFault = stopped ? stopped === 'time' && calls.length === 1 : !!signal;
      const actual = stopped ? 'does not return' : describeEnd(process);
      return isFault
        ? { compared, wrong: { ...planned, problem: actual, expected: 'returns', actual } }
        : { compared, stuck: stopped === 'time' ? planned : undefined };
    }
  }
  return { compared };
}
