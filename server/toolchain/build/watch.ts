// Tells quickly whether any input of a build has changed.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { readJson, sha256, writeJson } from '../../base/storage/cache';

const listFile = (directory: string) => join(directory, 'watched.json');

function stampAll(paths: readonly string[]): string {
  const stamps = new Float64Array(paths.length * 2);
  paths.forEach((path, index) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats) stamps.set([stats.ctimeMs, stats.size], index * 2);
  });
  return sha256(new Uint8Array(stamps.buffer));
}

/** Notes the state of files and folders before a build reads them. `save` it once the build has succeeded. */
export function startWatch(paths: readonly string[], directory: string): { stamp: string; save(): Promise<void> } {
  return { stamp: stampAll(paths), save: () => writeJson(listFile(directory), paths) };
}

export function hasChanged(stamp: string, directory: string): boolean {
  const paths = readJson<string[]>(listFile(directory));
  return !paths || stampAll(paths) !== stamp;
}
