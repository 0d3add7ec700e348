// Limits the memory, time and output of a process.
import { readFile } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { execa } from 'execa';
import { findProgram } from './find-program';
import type { Confinement } from './sandbox';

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

/** The options that apply the limits, as both prlimit and the sandbox's launcher read them. */
async function limitOptions(limits: Limits): Promise<string[]> {
  const table = await (ownLimits ??= readFile('/proc/self/limits', 'latin1').catch(() => ''));
  const option = (name: string, row: RegExp, wanted: number) => {
    // Setting a limit fails rather than go past one of the user's.
    const value = Math.min(wanted, Number(row.exec(table)?.[1] ?? Infinity));
    return Number.isSafeInteger(value) ? [`--${name}=${value}`] : [];
  };
  return [
    ...option('fsize', /^Max file size +(\d+)/m, fileBytes),
    ...option('as', /^Max address space +(\d+)/m, limits.memoryBytes ?? defaultMemoryBytes),
    // The deadline always comes first. Outside the sandbox, this ends a looping child that left the session.
    ...option('cpu', /^Max cpu time +(\d+)/m, Math.ceil(limits.seconds + 5) * cores),
  ];
}

/** What goes before a command to limit and confine it. A system without prlimit still has the other limits. */
export async function startingPrefix(limits: Limits | undefined, confinement?: Confinement): Promise<string[]> {
  if (!limits) return confinement?.prefix ?? [];
  const options = await limitOptions(limits);
  // The launcher saves starting two more programs.
  if (confinement) return confinement.prefix.toSpliced(1, 0, ...options, ...(limits.randomAddresses ? [] : ['-R']));
  const prlimit = findProgram('prlimit');
  if (!prlimit) return [];
  const setarch = limits.randomAddresses ? [] : await (fixedAddresses ??= probeSetarch());
  return [prlimit, '--core=0', ...options, ...setarch];
}

/** Compilers iterate over pointers, so random addresses would make coverage differ between equal runs. */
async function probeSetarch(): Promise<string[]> {
  const setarch = findProgram('setarch');
  if (!setarch) return [];
  // Containers often forbid the system call.
  const { failed } = await execa(setarch, ['-R', 'true'], { reject: false });
  return failed ? [] : [setarch, '-R'];
}
