// Lists the files that LLVM's tools are built from, and the edits to them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { walk } from '../../../toolchain/build/files';
import { isHeader, isTranslationUnit } from '../../../toolchain/build/includers';

import {
  digestsOf,
  editsOf,
  preparedBaseline,
  takeSnapshot,
  upstreamBaseline,
  type Snapshot,
} from '../../../toolchain/build/snapshot';
import type { BuildContext, Components, Manifest } from '../../../toolchain/builder';
import { isWithin } from './libraries';

/** What the components' tools are made from. */
export const foldersOf = (components: Components) => [...new Set(components.flatMap((it) => it.sourceFolders))];

const generatorFolders = ['llvm/utils/TableGen', 'llvm/cmake/modules'];

/** Input to TableGen or CMake, or a part of TableGen itself. */
export function feedsGenerator(file: string): boolean {
  return /\.(td|cmake|in)$|\/CMakeLists\.txt$/.test(file) || file.startsWith('llvm/utils/TableGen/');
}

/** Backups and the files that `patch` leaves are not sources. */
export const isSource = (file: string) =>
  isTranslationUnit(file) || isHeader(file) || /\.(td|cmake|in)$|\/CMakeLists\.txt$/.test(file);

/** Paths relative to the source root. */
export function listSources(sourceRoot: string, components: Components): { files: string[]; folders: string[] } {
  if (!existsSync(join(sourceRoot, 'llvm/lib'))) {
    throw errorOf('llvm-source-gone', { root: sourceRoot }).offering('prepare');
  }
  const trees = [...foldersOf(components), ...generatorFolders].map((folder) => walk(sourceRoot, folder));
  return {
    files: ['llvm/CMakeLists.txt', ...trees.flatMap(({ files }) => files.filter(isSource))],
    folders: trees.flatMap((tree) => tree.folders),
  };
}

/** The merge base with the upstream branch, or else the sources of the last `prepare`. */
export async function baselineSources(
  sourceRoot: string,
  now: Snapshot,
  { components, directory, runner }: BuildContext,
) {
  const folders = [...foldersOf(components), ...generatorFolders];
  const wasSource = (file: string) => isSource(file) && folders.some((folder) => isWithin(folder, file));
  return (await upstreamBaseline(sourceRoot, now, wasSource, runner)) ?? preparedBaseline(now, directory);
}

export const presentSources = (sourceRoot: string, context: BuildContext) =>
  takeSnapshot(sourceRoot, listSources(sourceRoot, context.components).files, digestsOf(context));

export async function llvmEdits({ sourceRoot }: Manifest, context: BuildContext) {
  const now = presentSources(sourceRoot!, context);
  return editsOf(sourceRoot!, now, await baselineSources(sourceRoot!, now, context), context.runner);
}
