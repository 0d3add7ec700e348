// Tells which process owns a temporary file or a lock, and whether that process is still alive.
import { createHash } from 'node:crypto';
import { readlinkSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { attempt } from './files';

const processNamespace = attempt(() => readlinkSync('/proc/self/ns/pid')) ?? '';

// Machines and containers can share a folder, and one's process ids mean nothing to another.
const machine = createHash('sha256').update(`${hostname()} ${processNamespace}`).digest('hex').slice(0, 6);

/**
 * Goes into the name of a temporary file, so that a later run can tell whether it is still in use. Its fixed width
 * keeps command lines, and so the compiler's addresses, the same from run to run.
 */
export const ownerTag = `${String(process.pid).padStart(7, '0')}-${machine}`;

/** Removes the entries of a folder that a dead process left. The pattern's first group is the owner's tag. */
export async function removeAbandoned(folder: string, pattern: RegExp): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    if (hasEnded(pattern.exec(name)?.[1])) await removeQuietly(join(folder, name));
  }
}

export function removeQuietly(path: string): Promise<void> {
  // Another user's folder, or one that a dying process still writes to, is left for a later start.
  return rm(path, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}

/** Whether the process with this `ownerTag` is known to be gone. Of one on another machine, we cannot tell. */
export function hasEnded(tag: unknown): boolean {
  const [pid, place] = String(tag).split('-');
  try {
    return place === machine && !process.kill(Number(pid), 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}
