// Finds LLVM checkouts, and the builds that belong to them.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { modifiedAt, pathsIn } from '../../../base/storage/files';
import { readCmakeCache } from './cmake/cache';

const isCheckout = (folder: string) =>
  ['CMakeLists.txt', 'lib/IR'].every((path) => existsSync(join(folder, 'llvm', path)));

/** The folder that holds `llvm/`, given that folder or `llvm/` itself. */
export function checkoutRoot(folder: string): string | undefined {
  const path = resolve(folder);
  return [path, ...(basename(path) === 'llvm' ? [dirname(path)] : [])].find(isCheckout);
}

/** Whether CMake configured `build` from this checkout. */
export function isBuildOf(build: string, source: string): boolean {
  const home = readCmakeCache(build)?.get('CMAKE_HOME_DIRECTORY');
  return !!home && existsSync(home) && realpathSync(home) === realpathSync(join(source, 'llvm'));
}

/** LLVM checkouts at, or just under, these folders. Each comes once for each Ninja build near it, the latest first. */
export async function findLlvmCheckouts(folders: string[]): Promise<{ source: string; build?: string }[]> {
  const children = (folder: string) => pathsIn(folder);
  const candidates = folders.flatMap((folder) => [folder, ...children(folder)]);
  const sources = new Set(candidates.flatMap((folder) => checkoutRoot(folder) ?? []));
  return [...sources].flatMap((source) => {
    const near = [source, join(source, 'llvm'), dirname(source), ...folders].flatMap(children);
    const nested = near.filter((folder) => /^(build|out)/i.test(basename(folder))).flatMap(children);
    const builtAt = (build: string) => modifiedAt(join(build, '.ninja_log'));
    const builds = [...new Set([...folders, ...near, ...nested].map((folder) => resolve(folder)))]
      .filter((build) => existsSync(join(build, 'build.ninja')) && isBuildOf(build, source))
      .sort((a, b) => builtAt(b) - builtAt(a));
    return builds.length ? builds.map((build) => ({ source, build })) : [{ source }];
  });
}
