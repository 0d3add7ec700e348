// Downloads and unpacks a Debian source package.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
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

/** Unpacks the named top folders of a source package's upstream tarball. `target` appears only once it is complete. */
export async function unpackSourcePackage(
  { name, upstreamVersion, folders }: { name: string; upstreamVersion: string; folders: string[] },
  target: string,
  context: BuildContext,
): Promise<void> {
  const downloads = join(context.directory, 'download');
  const tarball = await download(name, upstreamVersion, downloads, context);
  context.host.progress({ stage: `Unpacking the source of ${name}` });
  const selection = ['--wildcards', '--no-wildcards-match-slash', ...folders.map((folder) => `*/${folder}`)];
  await unpackTarball(tarball, selection, target, context.runner);
  await removeTree(downloads);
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
