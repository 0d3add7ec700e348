// Configures a build of GCC, and builds its support libraries.
import { existsSync } from 'node:fs';
import { mkdir, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import type { BuildContext } from '../../../toolchain/builder';
import type { HostClang } from '../../../toolchain/host-clang';

/** Where one build of GCC lies. `buildDirectory` is ours, and holds the `gcc` folder in which cc1 is made. */
export interface GccTree {
  sourceRoot: string;
  buildDirectory: string;
}

/** Checking stays as the source sets it: assertions in a release, and every check on the development branch. */
const configureFlags = [
  '--enable-languages=c',
  ...['bootstrap', 'multilib', 'nls', 'lto', 'plugin', 'werror', 'libcc1'].map((feature) => `--disable-${feature}`),
];

/** What cc1 and its generator programs link with. */
export const libraryTargets = [
  ...['libiberty', 'libcpp', 'libdecnumber', 'libbacktrace', 'zlib'],
  ...['build-libiberty', 'build-libcpp'],
].map((library) => `maybe-all-${library}`);

/** A parent make's options would reach ours through the environment. */
export const makeEnvironment = { MAKEFLAGS: '', MAKELEVEL: '', MFLAGS: '' };

/** Configures the tree and builds its support libraries, unless that is done. */
export async function configure(
  { sourceRoot, buildDirectory }: GccTree,
  clang: HostClang,
  { host, runner }: BuildContext,
) {
  const done = join(buildDirectory, 'faultline-configured');
  if (existsSync(done)) return;
  const blank = [sourceRoot, buildDirectory].find((path) => /\s/.test(path));
  if (blank) throw errorOf('gcc-path-has-space', { path: blank });
  // An interrupted configure leaves caches that the next one refuses.
  await rm(buildDirectory, { recursive: true, force: true });
  await mkdir(buildDirectory, { recursive: true });

  host.progress({ stage: 'Configuring GCC' });
  const variables = [
    `CC=${clang.cc ?? `${clang.path} --driver-mode=gcc`}`,
    `CXX=${clang.path}`,
    'CFLAGS=-O1',
    'CXXFLAGS=-O1',
    'MAKEINFO=missing',
  ];
  const where = { cwd: buildDirectory, env: makeEnvironment };
  await runner.output({ file: join(sourceRoot, 'configure'), args: [...configureFlags, ...variables], ...where });
  await runner.output({ file: 'make', args: [`-j${runner.jobs}`, 'configure-gcc', ...libraryTargets], ...where });
  await writeFile(done, '');
}
