// Finds LLVM checkouts and their builds, and checks those that the user names.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import { sha256 } from '../../../../base/storage/cache';
import { modifiedAt, pathsIn } from '../../../../base/storage/files';
import { readCmakeCache } from './cache';

export interface Checkout {
  sourceRoot: string;
  build: string;
}

export function checkedSource(source: string): string {
  const root = checkoutRoot(source);
  if (root) return realpathSync(root);
  throw errorOf('not-llvm-checkout', { path: resolve(source), exists: existsSync(source) });
}

/** Both paths come back as CMake spells them, links and all, because the build's commands do too. */
export function checkedBuild(source: string, build: string): Checkout {
  const root = checkedSource(source);
  const cache = readCmakeCache(build);
  if (!cache) throw errorOf('build-not-configured', { build: resolve(build) });
  const home = cache.get('CMAKE_HOME_DIRECTORY');
  if (!isBuildOf(build, root)) {
    throw errorOf('build-of-other-checkout', { build: resolve(build), home: String(home), root });
  }
  const configuredIn = cache.get('CMAKE_CACHEFILE_DIR') ?? '';
  if (!existsSync(configuredIn) || realpathSync(configuredIn) !== realpathSync(build)) {
    throw errorOf('build-moved', { build: resolve(build), from: configuredIn });
  }
  return { sourceRoot: dirname(home!), build: configuredIn };
}

/** Readable, safe as a folder's name, and the same however the paths are spelt. */
export function idOf(...folders: string[]): string {
  const real = folders.map((folder) => realpathSync(folder));
  const names = real.map((folder) => basename(folder).replace(/\W+/g, '-').slice(0, 30));
  return [...names, sha256(real.join('\0')).slice(0, 6)].join('-').replace(/^-+|(?<=-)-+/g, '');
}

const isCheckout = (folder: string) =>
  ['CMakeLists.txt', 'lib/IR'].every((path) => existsSync(join(folder, 'llvm', path)));

/** The folder that holds `llvm/`, given that folder or `llvm/` itself. */
function checkoutRoot(folder: string): string | undefined {
  const path = resolve(folder);
  return [path, ...(basename(path) === 'llvm' ? [dirname(path)] : [])].find(isCheckout);
}

/** Whether CMake configured `build` from this checkout. */
function isBuildOf(build: string, source: string): boolean {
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
