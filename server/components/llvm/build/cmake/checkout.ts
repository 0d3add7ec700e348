// Checks the checkout and the build folder that the user names.
import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import type { Runner } from '../../../../base/process/runner';
import { sha256 } from '../../../../base/storage/cache';
import { revParse } from '../../../../toolchain/programs';
import { checkoutRoot, isBuildOf } from '../find-checkouts';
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

/** The commit, and the files that change with it. Nothing for a tree that is not the top of a git checkout. */
export async function gitState(sourceRoot: string, runner: Runner): Promise<{ commit?: string; watched: string[] }> {
  const args = ['HEAD', '--git-path', 'HEAD', '--git-path', 'logs/HEAD'];
  const [commit, ...paths] = await revParse(sourceRoot, args, runner);
  return { commit, watched: paths.map((path) => resolve(sourceRoot, path)) };
}
