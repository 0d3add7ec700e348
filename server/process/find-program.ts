import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, resolve } from 'node:path';

const foundOnPath = new Map<string, string>();

/** The absolute path of the first of these programs that can be run. A name without a slash is sought on PATH. */
export function findProgram(...names: string[]): string | undefined {
  for (const name of names) {
    const found = name.includes('/') ? [resolve(name)].find(isExecutable) : searchPath(name);
    if (found) return found;
  }
  return undefined;
}

function searchPath(name: string): string | undefined {
  const directories = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const found = foundOnPath.get(name) ?? directories.map((directory) => resolve(directory, name)).find(isExecutable);
  if (found) foundOnPath.set(name, found);
  return found;
}

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
