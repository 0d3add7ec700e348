// Locates the cache, reads JSON from it, and writes files into it atomically.
import { createHash, randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { homedir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { attempt } from './files';
import { ownerTag, removeAbandoned } from './owner';

export function cacheDirectory(): string {
  const { FAULTLINE_CACHE, XDG_CACHE_HOME } = process.env;
  return resolve(FAULTLINE_CACHE || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'faultline'));
}

export function sha256(content: string | Uint8Array): string {
  return createHash('sha256').update(content).digest('hex');
}

const sweptFolders = new Set<string>();

/** A kill or a full disk leaves the old file or the new one, never half of one. */
export async function writeAtomically(path: string, content: string | Uint8Array): Promise<void> {
  const folder = dirname(path);
  // Not named after the file, whose name may be as long as a name can be.
  const partial = join(folder, `.faultline-${ownerTag}-${randomUUID()}.partial`);
  await mkdir(folder, { recursive: true });
  if (!sweptFolders.has(folder)) {
    sweptFolders.add(folder);
    await removeAbandoned(folder, /^\.faultline-(\d{7}-\w{6})-.*\.partial$/);
  }
  try {
    await writeFile(partial, content);
    await rename(partial, path);
  } finally {
    await rm(partial, { force: true });
  }
}

/** Undefined for a file that is absent or damaged: either way, its content has to be made again. */
export const readJson = <T>(path: string) => attempt(() => JSON.parse(readFileSync(path, 'utf8')) as T);

export const writeJson = (path: string, value: unknown) => writeAtomically(path, JSON.stringify(value));
