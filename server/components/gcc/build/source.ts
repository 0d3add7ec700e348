// Recognises and unpacks GCC's source.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { listQuietly } from '../../../base/storage/files';
import { unpackTarball } from '../../../toolchain/build/files';
import type { BuildContext } from '../../../toolchain/builder';
import { revParse } from '../../../toolchain/programs';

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

/** The fields of a manifest that the source alone decides. */
export async function describeSource(sourceRoot: string, { id, runner }: BuildContext) {
  const version = readFileSync(join(sourceRoot, 'gcc', 'BASE-VER'), 'utf8').trim();
  const [commit] = await revParse(sourceRoot, ['HEAD'], runner);
  return { id, family: 'gcc' as const, version, commit, sourceRoot, notes: [] };
}

export function requireGccSource(root: string): void {
  if (!isGccSource(root)) throw errorOf('not-gcc-checkout', { root });
}

/** Unpacks the tarball of Debian's gcc-12-source. `target` appears only once it is complete. */
export async function unpackDebianSource(target: string, { host, runner }: BuildContext): Promise<void> {
  if (existsSync(target)) return;

  // gcc-12.2.0-dfsg.tar.xz
  const tarball = listQuietly(debianSourceDirectory).find((name) => /^gcc-\d.*\.tar\.\w+$/.test(name));
  if (!tarball) throw errorOf('gcc-tarball-missing', { path: debianSourceDirectory });
  host.progress({ stage: 'Unpacking the source of GCC' });
  const exclusions = unusedFolders.map((folder) => `--exclude=*/${folder}`);
  const selection = ['--anchored', '--no-wildcards-match-slash', ...exclusions];
  await unpackTarball(join(debianSourceDirectory, tarball), selection, target, runner);
}
