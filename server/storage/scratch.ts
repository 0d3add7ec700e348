import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { readdir, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { sha256 } from './cache';

/** A private folder for one operation's temporary files. */
export class Scratch {
  private nextName = 0;
  private readonly stored = new Set<string>();

  constructor(readonly directory: string) {}

  /** A path that nothing has used. */
  freshPath(extension = ''): string {
    return join(this.directory, `${this.nextName++}${extension}`);
  }

  freshDirectory(): string {
    const path = this.freshPath();
    mkdirSync(path);
    return path;
  }

  /** Equal content is written once. Do not change or remove the file. */
  store(content: string | Uint8Array, extension: string): string {
    const path = join(this.directory, `${sha256(content).slice(0, 16)}${extension}`);
    if (!this.stored.has(path)) writeFileSync(path, content, { mode: 0o444 });
    this.stored.add(path);
    return path;
  }
}

export async function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
  await removeAbandonedScratch();
  // A fixed width keeps command lines, and so the compiler's addresses, the same from run to run.
  const directory = mkdtempSync(join(tmpdir(), `faultline-${String(process.pid).padStart(7, '0')}-`));
  try {
    return await work(new Scratch(directory));
  } finally {
    await remove(directory);
  }
}

/** Removes what a killed Faultline left behind. */
export async function removeAbandonedScratch(): Promise<void> {
  for (const name of await readdir(tmpdir()).catch(() => [])) {
    const owner = /^faultline-(\d{7})-\w{6}$/.exec(name)?.[1];
    if (owner && !isAlive(Number(owner))) await remove(join(tmpdir(), name));
  }
}

function remove(directory: string): Promise<void> {
  // Another user's folder, or one that a dying process still writes to, is left for a later start.
  return rm(directory, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}
