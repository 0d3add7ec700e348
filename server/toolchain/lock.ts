// Keeps two processes from changing one toolchain at once.
import { mkdir, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lock } from 'proper-lockfile';
import { Cancelled } from '../base/diagnostics/errors';
import type { Host } from '../base/protocol/operations';
import { readJson, writeJson } from '../base/storage/cache';
import { hasEnded, ownerTag } from '../base/storage/owner';

/** The holder renews its lock every second. A busy one may fall behind, so it gets longer than one that is gone. */
const staleMilliseconds = { alive: 60_000, gone: 2500 };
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
  const holderFile = `${directory}.holder`;
  const stale = hasEnded(readJson(holderFile)) ? staleMilliseconds.gone : staleMilliseconds.alive;
  let release: () => Promise<void>;
  try {
    // A lock is lost when the machine sleeps. Every file is replaced in one step, so going on is safe.
    release = await lock(directory, { realpath: false, stale, update: 1000, onCompromised() {} });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
    throw error;
  }
  // On a full disk the lock must still work, so that a toolchain can be removed.
  await writeJson(holderFile, ownerTag).catch(() => rm(holderFile, { force: true }));
  return () => rm(holderFile, { force: true }).finally(release);
}
