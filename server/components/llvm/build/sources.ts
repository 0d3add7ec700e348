import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FaultlineError } from '../../../base/diagnostics/errors';
import { walk } from '../../../toolchain/build/files';
import { isHeader, isTranslationUnit } from '../../../toolchain/build/includers';

/** What opt and llc are made from. */
const folders = ['lib', 'include', 'tools/opt', 'tools/llc', 'utils/TableGen', 'cmake/modules'];

/** Input to TableGen or CMake, or a part of TableGen itself. */
export function feedsGenerator(file: string): boolean {
  return /\.(td|cmake|in)$|\/CMakeLists\.txt$/.test(file) || file.startsWith('llvm/utils/TableGen/');
}

/** Backups and the leavings of `patch` are not sources. */
export const isSource = (file: string) =>
  isTranslationUnit(file) || isHeader(file) || /\.(td|cmake|in)$|\/CMakeLists\.txt$/.test(file);

export const nameSome = (files: readonly string[]) =>
  files.slice(0, 5).join(', ') + (files.length > 5 ? ` and ${files.length - 5} more` : '');

/** Paths relative to the source root. */
export function listSources(sourceRoot: string): { files: string[]; folders: string[] } {
  if (!existsSync(join(sourceRoot, 'llvm/lib'))) {
    throw new FaultlineError('setup', `LLVM's source is no longer at ${sourceRoot}. Run faultline prepare.`, 'prepare');
  }
  const trees = folders.map((folder) => walk(sourceRoot, `llvm/${folder}`));
  return {
    files: ['llvm/CMakeLists.txt', ...trees.flatMap(({ files }) => files.filter(isSource))],
    folders: trees.flatMap((tree) => tree.folders),
  };
}

/** A change that recompiling some files cannot bring in. Linking without it would give a stale tool. */
export class CannotRebuild extends FaultlineError {
  constructor(files: readonly string[], wayOut: string) {
    super('setup', `Faultline cannot rebuild the change to ${nameSome(files)}. ${wayOut}`);
  }
}
