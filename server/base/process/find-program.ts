// Finds a program on PATH.
import { resolve } from 'node:path';
import which from 'which';

/** The absolute path of the first of these programs that can be run. A name without a slash is sought on PATH. */
export function findProgram(...names: string[]): string | undefined {
  for (const name of names) {
    const found = which.sync(name, { nothrow: true });
    if (found) return resolve(found);
  }
  return undefined;
}
