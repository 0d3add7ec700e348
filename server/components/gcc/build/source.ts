import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { findProgram } from '../../../base/process/find-program';
import { succeeded } from '../../../base/process/runner';
import { FaultlineError } from '../../../base/diagnostics/errors';
import type { BuildContext } from '../../../toolchain/builder';

const debianSourceDirectory = '/usr/src/gcc-12';

/** Other languages and their libraries: most of the tarball, and nothing that cc1 is built from. */
const unusedFolders = [
  ...['libgo', 'libphobos', 'libstdc++-v3', 'libgfortran', 'libsanitizer', 'libgomp', 'libffi', 'liboffloadmic'],
  ...['gcc/ada', 'gcc/po'],
  ...['ada', 'g++.*', 'gfortran.*', 'gnat.dg', 'gdc.*', 'go.*', 'obj*'].map((suite) => `gcc/testsuite/${suite}`),
];

export const realFolder = (path: string) => (existsSync(path) ? realpathSync(path) : resolve(path));

/** Whether the folder is the top of a GCC source tree. */
export const isGccSource = (root: string) =>
  existsSync(join(root, 'gcc', 'BASE-VER')) && existsSync(join(root, 'gcc', 'passes.def'));

export const sourceVersion = (root: string) => readFileSync(join(root, 'gcc', 'BASE-VER'), 'utf8').trim();

export function requireGccSource(root: string): void {
  if (!isGccSource(root)) {
    throw new FaultlineError(
      'bad-input',
      `${root} is not a GCC checkout: it has no gcc/BASE-VER. Give --source the folder that holds gcc/ and configure.`,
    );
  }
}

/** Unpacks the tarball of Debian's gcc-12-source. `target` appears only once it is complete. */
export async function unpackDebianSource(target: string, { host, runner }: BuildContext): Promise<void> {
  if (existsSync(target)) return;
  const names = existsSync(debianSourceDirectory) ? readdirSync(debianSourceDirectory) : [];
  // gcc-12.2.0-dfsg.tar.xz
  const tarball = names.find((name) => /^gcc-\d.*\.tar\.\w+$/.test(name));
  if (!tarball) {
    throw new FaultlineError(
      'setup',
      `${debianSourceDirectory} holds no GCC tarball. Reinstall gcc-12-source, or give a checkout with --source.`,
    );
  }
  host.progress({ stage: 'Unpacking the source of GCC' });
  const partial = `${target}.partial`;
  await rm(partial, { recursive: true, force: true });
  await mkdir(partial, { recursive: true });
  const exclusions = unusedFolders.map((folder) => `--exclude=*/${folder}`);
  await runner.output({
    file: 'tar',
    args: [
      ...['-xf', join(debianSourceDirectory, tarball), '--no-same-owner', '--strip-components=1'],
      ...['--anchored', '--no-wildcards-match-slash', ...exclusions],
    ],
    cwd: partial,
  });
  await rename(partial, target);
}

export async function commitOf(sourceRoot: string, { runner }: BuildContext): Promise<string | undefined> {
  if (!existsSync(join(sourceRoot, '.git')) || !findProgram('git')) return undefined;
  const result = await runner.run({ file: 'git', args: ['rev-parse', 'HEAD'], cwd: sourceRoot });
  return succeeded(result) ? result.stdout.toString().trim() : undefined;
}
