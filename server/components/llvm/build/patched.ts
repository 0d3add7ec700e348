// Builds from patched copies of sources, without touching the checkout.
import { mkdir, utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import type { PatchedFiles } from '../../../base/protocol/operations';
import { sha256 } from '../../../base/storage/cache';
import { newestFirst, pathsIn, removeTree } from '../../../base/storage/files';
import { overlayFlags, writeIfChanged } from '../../../toolchain/build/files';
import { includersOf } from '../../../toolchain/build/includers';
import { ObjectStore } from '../../../toolchain/build/object-store';
import type { Overlay, RecipeContext } from './recipe';

/** A quick check and a full one share a build, and two repairs may be under way. */
const keptBuilds = 3;

/** Has clang read the patched files from copies, under their own names, so that the checkout stays as it is. */
export async function overlayOf(
  files: PatchedFiles,

  { recipe, components, digests, sources: snapshot, directory: toolchainFolder }: RecipeContext,
): Promise<Overlay> {
  const sources = Object.keys(snapshot);
  const unknown = Object.keys(files).find((path) => !sources.includes(path));
  if (unknown) throw errorOf('patched-file-not-source', { path: unknown, tools: components.map(({ tool }) => tool) });
  const directory = await makeRoom(join(toolchainFolder, 'patched'), sha256(JSON.stringify(files)).slice(0, 16));
  return {
    ...(await replacing(Object.entries(files), sources, recipe.sourceRoot, directory)),
    store: new ObjectStore(join(directory, 'objects'), digests, recipe.cwd),
    directory,
  };
}

/** The translation units that read these files, and the flags that give clang these texts for them. */
export async function replacing(
  texts: readonly (readonly [path: string, text: string | Buffer])[],
  sources: readonly string[],
  sourceRoot: string,
  directory: string,
) {
  const copies: [string, string][] = [];
  for (const [path, text] of texts) {
    copies.push([join(sourceRoot, path), await writeIfChanged(join(directory, 'source', path), text)]);
  }
  return {
    sources: [...new Set(texts.map(([path]) => path).flatMap(includersOf(sourceRoot, sources)))],
    flags: await overlayFlags(copies, join(directory, 'overlay.json')),
    copies: new Map(copies),
  };
}

async function makeRoom(parent: string, name: string): Promise<string> {
  const directory = join(parent, name);
  const others = pathsIn(parent).filter((other) => other !== directory);
  for (const folder of newestFirst(others).slice(keptBuilds - 1)) await removeTree(folder);
  await mkdir(directory, { recursive: true });
  await utimes(directory, new Date(), new Date());
  return directory;
}
