import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { findProgram } from '../../../../base/process/find-program';
import { succeeded, type Runner } from '../../../../base/process/runner';
import { FaultlineError } from '../../../../base/diagnostics/errors';
import { sha256 } from '../../../../base/storage/cache';
import { checkoutRoot, isBuildOf } from '../find-checkouts';
import { readCmakeCache } from './cache';

export interface Checkout {
  sourceRoot: string;
  build: string;
}

export function checkedSource(source: string): string {
  const root = checkoutRoot(source);
  if (root) return realpathSync(root);
  const problem = existsSync(source) ? 'has no llvm/CMakeLists.txt and llvm/lib/IR' : 'does not exist';
  throw new FaultlineError(
    'bad-input',
    `${resolve(source)} ${problem}. Give --source the top of an llvm-project checkout.`,
  );
}

/** Both paths come back as CMake spells them, links and all, because the build's commands do too. */
export function checkedBuild(source: string, build: string): Checkout {
  const root = checkedSource(source);
  const cache = readCmakeCache(build);
  if (!cache) {
    const wayOut = 'Give --build a folder that CMake has configured, or leave it out to have one made.';
    throw new FaultlineError('bad-input', `${resolve(build)} has no CMakeCache.txt. ${wayOut}`);
  }
  const home = cache.get('CMAKE_HOME_DIRECTORY');
  if (!isBuildOf(build, root)) {
    const wayOut = 'Give --source the checkout that it belongs to.';
    throw new FaultlineError('bad-input', `${resolve(build)} was configured from ${home}, not ${root}/llvm. ${wayOut}`);
  }
  const configuredIn = cache.get('CMAKE_CACHEFILE_DIR') ?? '';
  if (!existsSync(configuredIn) || realpathSync(configuredIn) !== realpathSync(build)) {
    const wayOut = 'Configure and build it again where it is now.';
    throw new FaultlineError('bad-input', `${resolve(build)} was moved or copied from ${configuredIn}. ${wayOut}`);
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
  if (!findProgram('git') || !existsSync(resolve(sourceRoot, '.git'))) return { watched: [] };
  const args = ['rev-parse', 'HEAD', '--git-path', 'HEAD', '--git-path', 'logs/HEAD'];
  const result = await runner.run({ file: 'git', args, cwd: sourceRoot });
  if (!succeeded(result)) return { watched: [] };
  const [commit, ...paths] = result.stdout.toString().trim().split('\n');
  return { commit, watched: paths.map((path) => resolve(sourceRoot, path)) };
}
