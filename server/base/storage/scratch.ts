// Gives each operation a private folder for its temporary files.
import { mkdirSync, writeFileSync } from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { errorOf, messageOf } from '../diagnostics/errors';
import { sha256 } from './cache';
import { ownerTag, removeAbandoned, removeQuietly } from './owner';

/** A private folder for one operation's temporary files. */
export class Scratch {
  private nextName = 0;
  private readonly stored = new Set<string>();

  /** Compilers can write here, and one that a model has patched may run any code. */
  readonly directory: string;

  constructor(private readonly root: string) {
    this.directory = join(root, 'files');
    mkdirSync(this.directory);
  }

  /** A path that nothing has used. */
  freshPath(extension = ''): string {
    return join(this.directory, `${this.nextName++}${extension}`);
  }

  freshDirectory(): string {
    const path = this.freshPath();
    mkdirSync(path);
    return path;
  }

  /** A new folder that no compiler can reach. */
  privateDirectory(): string {
    const path = join(this.root, String(this.nextName++));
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

/** The next start removes it, should this process leave it behind. */
export function makeScratchFolder(): Promise<string> {
  return mkdtemp(resolve(tmpdir(), `faultline-${ownerTag}-`)).catch((error: unknown) => {
    throw errorOf('no-temporary-folder', { why: messageOf(error) });
  });
}

export async function withScratch<T>(work: (scratch: Scratch) => Promise<T>): Promise<T> {
  await removeAbandonedScratch();
  const directory = await makeScratchFolder();
  try {
    return await work(new Scratch(directory));
  } finally {
    await removeQuietly(directory);
  }
}

/** Removes what a killed Faultline left behind. */
export function removeAbandonedScratch(): Promise<void> {
  return removeAbandoned(tmpdir(), /^faultline-(\d{7}-\w{6})-\w{6}$/);
}
