// Reads, lists and removes files and folders that may not exist.
import { existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';

/** Undefined where the call throws, as it does for a file or a process that is gone. */
export function attempt<T>(call: () => T): T | undefined {
  try {
    return call();
  } catch {
    return undefined;
  }
}

/** Empty for a file that cannot be read. */
export const readQuietly = (path: string, encoding: BufferEncoding = 'utf8') =>
  attempt(() => readFileSync(path, encoding)) ?? '';

export const listQuietly = (directory: string) => attempt(() => readdirSync(directory)) ?? [];

/** The paths of a folder's entries, or of those whose names match. Empty for a folder that cannot be read. */
export const pathsIn = (directory: string, pattern = /^/) =>
  listQuietly(directory).flatMap((name) => (pattern.test(name) ? join(directory, name) : []));

export const newestFirst = (paths: string[]) => paths.toSorted((a, b) => modifiedAt(b) - modifiedAt(a));

export const removeTree = (path: string) => rm(path, { recursive: true, force: true });

export const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;

/** 0 for a file that does not exist. */
export const modifiedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

/** Reads and removes a file. Undefined where there is none. */
export function takeText(path: string): string | undefined {
  const text = existsSync(path) ? readFileSync(path, 'utf8') : undefined;
  rmSync(path, { force: true });
  return text;
}
