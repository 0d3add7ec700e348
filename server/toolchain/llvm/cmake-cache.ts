import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** The variables of a configured build, or undefined for a folder that is not one. */
export function readCmakeCache(build: string): Map<string, string> | undefined {
  const file = join(build, 'CMakeCache.txt');
  if (!existsSync(file)) return undefined;
  // CMAKE_BUILD_TYPE:STRING=Release
  const entries = readFileSync(file, 'utf8').matchAll(/^([\w.+-]+):\w+=(.*)$/gm);
  return new Map([...entries].map(([, name, value]) => [name!, value!]));
}
