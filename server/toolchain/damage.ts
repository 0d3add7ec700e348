// Detects a toolchain whose files were lost, cut off or moved.
import { existsSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { diagnostic, type Diagnostic } from '../base/diagnostics';
import { readJson, writeJson } from '../base/storage/cache';
import { removeTree, sizeOf } from '../base/storage/files';
import { filesOf } from './build/freshness';
import type { Manifest } from './builder';

/** Notes the sizes of the files that we made. A baseline that has lost one cannot be made again, and is dropped. */
export function withSizes(manifest: Manifest, directory: string): Manifest {
  const own = (tools: Manifest['tools'] = {}) => filesOf(tools).filter((path) => path.startsWith(`${directory}/`));
  const kept = own(manifest.baselineTools).every(existsSync)
    ? manifest
    : { ...manifest, baselineTools: undefined, baselineBuildId: undefined };
  const files = [...own(kept.tools), ...own(kept.baselineTools)];
  return { ...kept, sizes: Object.fromEntries(files.map((path) => [path, sizeOf(path) ?? 0])) };
}

/** Tools and maps that are gone or cut off. A cut-off compiler crashes, which must never be taken for its bug. */
export function damagedFiles({ sizes = {} }: Manifest): string[] {
  return Object.keys(sizes).filter((path) => sizeOf(path) !== sizes[path]);
}

/** Each such file has a folder to itself and its like, which a builder makes again when it is missing. */
export async function removeDamaged(manifest: Manifest): Promise<void> {
  for (const path of damagedFiles(manifest)) await removeTree(dirname(path));
}

/** The toolchain's folder as it was spelt when the tools were made. Nothing where they are the user's own. */
function homeOf({ id, tools }: Manifest): string | undefined {
  const name = `/toolchains/${id}`;
  const path = filesOf(tools).find((file) => file.includes(`${name}/`));
  return path?.slice(0, path.lastIndexOf(`${name}/`) + name.length);
}

/** Objects hold absolute paths, so a folder that is now reached through a link has to keep its old spelling. */
export function spellingOf(directory: string, manifest: Manifest | undefined): string {
  const home = manifest && homeOf(manifest);
  return home && existsSync(home) && realpathSync(home) === realpathSync(directory) ? home : directory;
}

/** What to say of a toolchain that was prepared in another cache. Building on it there would recompile everything. */
export function problemOfMove(manifest: Manifest, directory: string): Diagnostic | undefined {
  const home = homeOf(manifest);
  if (!home || home === spellingOf(directory, manifest)) return undefined;
  const cacheOf = (folder: string) => dirname(dirname(folder));
  return diagnostic('toolchain-cache-moved', { id: manifest.id, from: cacheOf(home), to: cacheOf(directory) });
}

/** CMake and GCC's configure tie a build folder to its path. It goes once, so that a later `prepare` can resume. */
export async function clearAfterMove(directory: string): Promise<void> {
  const marker = join(directory, 'cleared.json');
  if (readJson(marker) === directory) return;
  for (const name of ['build', 'objects', 'tools']) await removeTree(join(directory, name));
  await writeJson(marker, directory);
}
