// Downloads and unpacks a Debian source package.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, rename, writeFile } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { pathsIn, removeTree } from '../../base/storage/files';
import { unpackTarball } from '../build/files';
import type { BuildContext } from '../builder';

const aptDirectory = '/etc/apt';

/** Turns the binary entries of an apt source list, in either of its formats, into source entries. */
export function asSourceList(text: string): string {
  return text
    .replace(/^\s*deb-src\s.*$/gm, '')
    .replace(/^[ \t]*deb(?=\s)/gm, 'deb-src')
    .replace(/^Types:.*$/gim, 'Types: deb-src');
}

interface SourcePackage {
  name: string;
  upstreamVersion: string;
  /** Top folders of its upstream tarball. */
  folders: string[];
  /** Those of them that do not compile against the installed headers without Debian's patches. */
  patched?: string[];
}

/** Each folder appears in `target` only once it is complete. */
export async function unpackSourcePackage(
  { name, upstreamVersion, folders, patched = [] }: SourcePackage,
  target: string,
  context: BuildContext,
): Promise<void> {
  const downloads = `${target}.download`;
  const tarball = await download(name, upstreamVersion, downloads, context);
  context.host.progress({ stage: `Unpacking the source of ${name}` });
  const selection = ['--wildcards', '--no-wildcards-match-slash', ...folders.map((folder) => `*/${folder}`)];
  const unpacked = join(downloads, 'unpacked');
  await removeTree(unpacked);
  await unpackTarball(tarball, selection, unpacked, context.runner);
  const toPatch = patched.filter((folder) => folders.includes(folder));
  if (toPatch.length > 0) await applyPatches(downloads, toPatch, unpacked, context);
  if (!existsSync(target)) await rename(unpacked, target);
  else for (const folder of folders) await rename(join(unpacked, folder), join(target, folder));
  await removeTree(downloads);
}

async function applyPatches(downloads: string, folders: string[], root: string, { runner }: BuildContext) {
  const packaging = join(downloads, 'debian');
  await removeTree(packaging);
  await unpackTarball(pathsIn(downloads, /\.debian\.tar\./)[0]!, [], packaging, runner);
  const series = readFileSync(join(packaging, 'patches/series'), 'utf8').match(/^[^#\s]\S*/gm) ?? [];
  const only = folders.map((folder) => `--include=${folder}/*`);
  for (const patch of series.map((name) => join(packaging, 'patches', name))) {
    if (!folders.some((folder) => readFileSync(patch, 'latin1').includes(`/${folder}/`))) continue;
    await runner.output({
      file: 'git',
      args: ['apply', '-C1', ...only, patch],
      cwd: root,
      env: { GIT_CEILING_DIRECTORIES: downloads },
    });
  }
}

/** Uses a private copy of the system's source lists, so it needs no root and changes nothing of apt's. */
async function download(name: string, version: string, directory: string, { host, runner }: BuildContext) {
  host.progress({ stage: `Downloading the source of ${name}` });
  const [parts, lists] = [join(directory, 'parts'), join(directory, 'lists')];
  await mkdir(parts, { recursive: true });
  await mkdir(join(lists, 'partial'), { recursive: true });
  for (const list of systemSourceLists()) {
    await writeFile(join(parts, basename(list)), asSourceList(readFileSync(list, 'utf8')));
  }
  const options = [
    `Dir::Etc::SourceParts=${parts}`,
    'Dir::Etc::SourceList=/dev/null',
    `Dir::State::Lists=${lists}`,
    'Dir::Cache::pkgcache=',
    'Dir::Cache::srcpkgcache=',
    'Acquire::Retries=3',
  ].flatMap((option) => ['-o', option]);
  const aptGet = (...args: string[]) => ({ file: 'apt-get', args: [...options, ...args], cwd: directory });
  // Lists of other vendors often have no sources, which fails the update but not the download.
  host.log((await runner.run(aptGet('update'))).stderr);
  await runner.output(aptGet('source', '--download-only', name));

  const tarball = readdirSync(directory).find((file) => file.startsWith(`${name}_${version}.orig.tar.`));
  if (tarball) return join(directory, tarball);
  throw errorOf('source-package-missing', { name, version });
}

function systemSourceLists(): string[] {
  const parts = pathsIn(join(aptDirectory, 'sources.list.d'), /\.(list|sources)$/);
  return [join(aptDirectory, 'sources.list'), ...parts].filter(existsSync);
}
