import { existsSync, readdirSync, statSync } from 'node:fs';
import { mkdir, rm, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { FaultlineError } from '../../../base/diagnostics/errors';
import type { PatchedFiles } from '../../../base/protocol/operations';
import { sha256 } from '../../../base/storage/cache';
import type { Digests } from '../../../toolchain/build/digests';
import { writeIfChanged } from '../../../toolchain/build/files';
import { includersOf } from '../../../toolchain/build/includers';
import { ObjectStore } from '../../../toolchain/build/object-store';
import type { Overlay, RecipeContext } from './recipe';

/** A quick check and a full one share a build, and two repairs may be under way. */
const keptBuilds = 3;

/** Has clang read the patched files from copies, under their own names, so that the checkout stays as it is. */
export async function overlayOf(
  files: PatchedFiles,
  sources: readonly string[],
  digests: Digests,
  { recipe, directory: toolchainFolder }: RecipeContext,
): Promise<Overlay> {
  const stranger = Object.keys(files).find((path) => !sources.includes(path));
  if (stranger) throw new FaultlineError('bad-input', `${stranger} is not a source of opt or llc.`);
  const directory = await makeRoom(join(toolchainFolder, 'patched'), sha256(JSON.stringify(files)).slice(0, 16));
  const roots = [];
  for (const [path, text] of Object.entries(files)) {
    const copy = await writeIfChanged(join(directory, 'source', path), text);
    roots.push({ type: 'file', name: join(recipe.sourceRoot, path), 'external-contents': copy });
  }
  const description = JSON.stringify({ version: 0, 'use-external-names': false, roots });
  return {
    sources: [...new Set(Object.keys(files).flatMap(includersOf(recipe.sourceRoot, sources)))],
    flags: ['-ivfsoverlay', await writeIfChanged(join(directory, 'overlay.json'), description)],
    store: new ObjectStore(join(directory, 'objects'), digests, recipe.cwd),
    directory,
  };
}

async function makeRoom(parent: string, name: string): Promise<string> {
  const others = (existsSync(parent) ? readdirSync(parent) : [])
    .flatMap((other) => (other === name ? [] : join(parent, other)))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  for (const folder of others.slice(keptBuilds - 1)) await rm(folder, { recursive: true, force: true });
  const directory = join(parent, name);
  await mkdir(directory, { recursive: true });
  await utimes(directory, new Date(), new Date());
  return directory;
}
