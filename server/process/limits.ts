import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { execa } from 'execa';
import { findProgram } from './find-program';

export interface Limits {
  seconds: number;
  /** Address space. Sanitizers reserve terabytes of it, so their runs pass `Infinity`. */
  memoryBytes?: number;
  outputBytes?: number;
  /** Lets the system lay memory out at random, which is otherwise prevented. */
  randomAddresses?: boolean;
}

const defaultMemoryBytes = 4 * 2 ** 30;
const fileBytes = 2 ** 30;
const cores = availableParallelism();

export function outputLimit(limits: Limits | undefined): number {
  return limits?.outputBytes ?? (limits ? 64 : 400) * 2 ** 20;
}

let ownLimits: Promise<string> | undefined;
let fixedAddresses: Promise<string[]> | undefined;

/** Programs that apply the limits and then become the command. Systems without them still have the other limits. */
export async function limitingPrefix(limits: Limits | undefined): Promise<string[]> {
  const prlimit = limits && findProgram('prlimit');
  if (!prlimit) return [];
  const table = await (ownLimits ??= readFile('/proc/self/limits', 'latin1').catch(() => ''));
  const option = (name: string, row: RegExp, wanted: number) => {
    // prlimit fails rather than go past a limit of the user's.
    const value = Math.min(wanted, Number(row.exec(table)?.[1] ?? Infinity));
    return Number.isSafeInteger(value) ? [`--${name}=${value}`] : [];
  };
  return [
    prlimit,
    '--core=0',
    ...option('fsize', /^Max file size +(\d+)/m, fileBytes),
    ...option('as', /^Max address space +(\d+)/m, limits.memoryBytes ?? defaultMemoryBytes),
    // The deadline always comes first. This ends a looping child that left the session, and so is out of our reach.
    ...option('cpu', /^Max cpu time +(\d+)/m, Math.ceil(limits.seconds + 5) * cores),
    ...(limits.randomAddresses ? [] : await (fixedAddresses ??= probeSetarch())),
  ];
}

/** Compilers iterate over pointers, so random addresses would make coverage differ between equal runs. */
async function probeSetarch(): Promise<string[]> {
  const setarch = findProgram('setarch');
  if (!setarch) return [];
  // Containers often forbid the system call.
  const { failed } = await execa(setarch, ['-R', 'true'], { reject: false });
  return failed ? [] : [setarch, '-R'];
}
