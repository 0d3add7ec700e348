// Lists the files that LLVM's tools are built from, and the edits to them.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { walk } from '../../../toolchain/build/files';
import { isHeader, isTranslationUnit } from '../../../toolchain/build/includers';
import { editsSinceBaseline } from '../../../toolchain/build/snapshot';
import type { BuildContext, Components, Manifest } from '../../../toolchain/builder';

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

export const llvmEdits = ({ sourceRoot }: Manifest, context: BuildContext) =>
  editsSinceBaseline(sourceRoot!, listSources(sourceRoot!, context.components).files, context);
