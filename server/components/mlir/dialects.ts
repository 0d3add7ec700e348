// Finds the dialects that an input is about, and their folders.
import { partition } from 'lodash-es';
import { join } from 'node:path';
import { listQuietly } from '../../base/storage/files';

const everywhere = ['func', 'arith', 'memref', 'test'];

/** Under `parent`, such as `mlir/lib/Dialect`. Those that nearly every input has count only where it has no other. */
export function dialectFolders(input: string, sourceRoot: string, parent: string): string[] {
  const used = new Set(input.replace(/\/\/.*/g, '').match(/(?<=^|[\s"])[a-z_]+(?=\.[a-zA-Z])/gm));
  const folders = listQuietly(join(sourceRoot, parent));
  const foldersOf = (dialects: string[]) =>
    dialects.flatMap(
      (name) => folders.find((it) => it.toLowerCase().replace(/ir$/, '') === name.replaceAll('_', '')) ?? [],
    );
  const [common, own] = partition([...used], (name) => everywhere.includes(name)).map(foldersOf);
  return (own!.length > 0 ? own! : common!.reverse()).map((name) => `${parent}/${name}`);
}
