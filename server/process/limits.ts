import { execa } from 'execa';
import { findProgram } from './find-program';

export interface Limits {
  seconds: number;
  /** Address space. Sanitizers reserve terabytes of it, so their runs pass `Infinity`. */
  memoryBytes?: number;
  outputBytes?: number;
}

const defaultMemoryBytes = 4 * 2 ** 30;
const fileBytes = 2 ** 30;

let fixedAddresses: Promise<string[]> | undefined;

/** Programs that apply the limits and then become the command. Systems without them still have the other limits. */
export async function limitingPrefix(limits: Limits | undefined): Promise<string[]> {
  const prlimit = limits && findProgram('prlimit');
  if (!prlimit) return [];
  const memory = limits.memoryBytes ?? defaultMemoryBytes;
  const memoryLimit = Number.isFinite(memory) ? [`--as=${memory}`] : [];
  return [prlimit, '--core=0', `--fsize=${fileBytes}`, ...memoryLimit, ...(await (fixedAddresses ??= probeSetarch()))];
}

/** Compilers iterate over pointers, so random addresses would make coverage differ between equal runs. */
async function probeSetarch(): Promise<string[]> {
  const setarch = findProgram('setarch');
  if (!setarch) return [];
  // Containers often forbid the system call.
  const { failed } = await execa(setarch, ['-R', 'true'], { reject: false });
  return failed ? [] : [setarch, '-R'];
}
