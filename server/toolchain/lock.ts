import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { Cancelled } from '../protocol/errors';
import type { Host } from '../protocol/operations';

/** The holder renews its lock, so one that is this old belongs to a killed process. */
const staleMilliseconds = 20_000;
const pollMilliseconds = 250;

/** Runs `work` while no other process changes the folder. Waits for one that does. */
export async function withLock<T>(directory: string, host: Host | undefined, work: () => Promise<T>): Promise<T> {
  let release = await tryLock(directory);
  if (!release) host?.progress({ stage: 'Waiting for another Faultline that is building this toolchain' });
  while (!release) {
    await sleep(pollMilliseconds);
    if (host?.signal.aborted) throw new Cancelled();
    release = await tryLock(directory);
  }
  try {
    return await work();
  } finally {
    await release().catch(() => undefined);
  }
}

async function tryLock(directory: string): Promise<(() => Promise<void>) | undefined> {
  await mkdir(dirname(directory), { recursive: true });
  try {
    // A lock is lost when the machine sleeps. Every file is replaced in one step, so going on is safe.
    return await lock(directory, { realpath: false, stale: staleMilliseconds, update: 2000, onCompromised() {} });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
    throw error;
  }
}
