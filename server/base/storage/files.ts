// Reads files and folders that may not exist.
import { readdirSync, readFileSync, statSync } from 'node:fs';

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

export const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size;

/** 0 for a file that does not exist. */
export const modifiedAt = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
