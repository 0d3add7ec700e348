// Reads the configuration of a CMake build.
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readQuietly } from '../../../../base/storage/files';

/** The variables of a configured build, or undefined for a folder that is not one. */
export function readCmakeCache(build: string): Map<string, string> | undefined {
  const file = join(build, 'CMakeCache.txt');
  if (!existsSync(file)) return undefined;
  // CMAKE_BUILD_TYPE:STRING=Release
  const entries = readFileSync(file, 'utf8').matchAll(/^([\w.+-]+):\w+=(.*)$/gm);
  return new Map([...entries].map(([, name, value]) => [name!, value!]));
}

/** A macro of the build's generated `llvm-config.h`: its text, or undefined when it is not defined. */
export function configMacro(build: string, name: string): string | undefined {
  const text = readQuietly(join(build, 'include/llvm/Config/llvm-config.h'));
  return new RegExp(`^#define ${name}\\b *"?([^"\\n]*)`, 'm').exec(text)?.[1];
}

/** What a recipe's `backEndAssertions` is for the build or installation in this folder. */
export function backEndAssertionsOf(build: string, assertions: boolean) {
  return assertions ? 'present' : configMacro(build, 'LLVM_ENABLE_DUMP') === undefined ? 'impossible' : 'added';
}
