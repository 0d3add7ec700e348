// Copies a project without what an earlier build has left in it.
import { existsSync, lstatSync, readdirSync, readlinkSync } from 'node:fs';
import { chmod, copyFile, mkdir, symlink, utimes } from 'node:fs/promises';
import { dirname, join, relative, resolve } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { isUnder } from '../../base/process/sandbox/paths';
import { sha256 } from '../../base/storage/cache';

/** These hold paths of the original, or would make the build think that it is done. */
const leftovers =
  /^(\.git|\.hg|\.svn|CMakeCache\.txt|CMakeFiles|config\.(status|cache)|\.libs|\.deps|.*\.(o|lo|gch|pch))$/;
const mostBytes = 4 * 2 ** 30;

const isConfiguredBuild = (folder: string) =>
  ['CMakeCache.txt', 'meson-private', 'config.status'].some((name) => existsSync(join(folder, name))) &&
  !['CMakeLists.txt', 'meson.build', 'configure'].some((name) => existsSync(join(folder, name)));

/** From the project's folder, each folder before its entries. `stamp` changes when any of them does. */
export function listProject(directory: string, cache: string): { paths: string[]; stamp: string } {
  const paths: string[] = [];
  const stamps: unknown[] = [];
  let bytes = 0;
  const visit = (folder: string) => {
    for (const name of readdirSync(join(directory, folder)).sort()) {
      const [path, whole] = [join(folder, name), join(directory, folder, name)];
      const status = lstatSync(whole);
      const isCopied = status.isDirectory()
        ? whole !== cache && !isConfiguredBuild(whole)
        : status.isFile() || status.isSymbolicLink();
      if (!isCopied || leftovers.test(name)) continue;
      if ((bytes += status.size) > mostBytes)
        throw errorOf('project-too-large', { directory, gigabytes: mostBytes / 2 ** 30 });
      paths.push(path);
      if (status.isDirectory()) visit(path);
      else stamps.push(path, status.size, status.mtimeMs);
    }
  };
  visit('');
  return { paths, stamp: sha256(stamps.join('\0')) };
}

/** Times are kept, or Make would run the autotools again. A link into the project leads into the copy. */
export async function copyProject(directory: string, paths: readonly string[], copy: string): Promise<void> {
  await mkdir(copy, { recursive: true });
  for (const path of paths) {
    const [from, to] = [join(directory, path), join(copy, path)];
    const status = lstatSync(from);
    if (status.isDirectory()) await mkdir(to);
    else if (status.isSymbolicLink()) {
      const target = resolve(dirname(from), readlinkSync(from));
      await symlink(isUnder(directory, target) ? relative(dirname(from), target) || '.' : target, to);
    } else {
      await copyFile(from, to);
      await chmod(to, status.mode | 0o200);
      await utimes(to, status.atime, status.mtime);
    }
  }
}
