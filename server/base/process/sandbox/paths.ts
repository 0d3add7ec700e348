// Works out which paths a confined process needs: those of the system, of a tool, and of a command's words.
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import once from 'lodash-es/once';
import which from 'which';
import { compilerFolders, installedFolder, systemPaths, systemPrefixes } from './policy';

/** Unlike the plain `realpathSync`, this follows a link before the `..` that comes after it, as the system does. */
export const realPath = (path: string) => (existsSync(path) ? realpathSync.native(path) : resolve(path));

/** By their spelling alone. */
export const isUnder = (folder: string, path: string) => `${path}/`.startsWith(folder.replace(/\/?$/, '/'));

export function liesIn(folders: readonly string[], path: string): boolean {
  const real = realPath(path);
  return folders.some((folder) => isUnder(realPath(folder), real));
}

const accountHome = once(() => {
  try {
    return userInfo().homedir;
  } catch {
    // A container may run under a user that has no account.
    return homedir();
  }
});

export const holdsHome = (folder: string) => [homedir(), accountHome()].some((home) => liesIn([folder], home));

export function entriesOf(folder: string, isWanted: (name: string) => boolean): string[] {
  try {
    return readdirSync(folder).flatMap((name) => (isWanted(name) ? join(folder, name) : []));
  } catch {
    return [];
  }
}

export const systemFiles = once(() => [
  ...systemPrefixes.flatMap((prefix) =>
    entriesOf(prefix, (name) => installedFolder.test(name) || (name === 'share' && prefix !== '/')),
  ),
  ...systemPaths,
]);

const realSystemFiles = once(() => systemFiles().map(realPath));

export const isSystemFile = (path: string) => realSystemFiles().some((folder) => isUnder(folder, path));

/** A program, with the rest of its installation where it lies in a `bin` folder. */
export function installationOf(program: string): string[] {
  const real = realPath(program);
  const prefixes = [program, real].filter((path) => basename(dirname(path)) === 'bin' && !isSystemFile(path));
  return [
    program,
    ...prefixes.flatMap((path) => {
      const prefix = dirname(dirname(path));
      // The home folder's own bin and lib hold much more than a toolchain.
      if (holdsHome(prefix)) return compilerFolders.map((folder) => join(prefix, folder));
      return [...entriesOf(prefix, (name) => installedFolder.test(name)), join(prefix, 'share', basename(path))];
    }),
  ];
}

/** A `gcc` that is a link to ccache runs the next one on PATH, which has to be the same one inside the sandbox. */
export function compilerBehind(program: string): string[] {
  const isWrapper = (path: string) => /^(s?ccache|distcc|icecc)$/.test(basename(realPath(path)));
  if (!isWrapper(program)) return [];
  return (which.sync(basename(program), { all: true, nothrow: true }) ?? []).filter((it) => !isWrapper(it)).slice(0, 1);
}

/** The shared libraries that a tool of the user's loads. Never ask this of a reproducer's program, as ldd may run it. */
export async function librariesOf(tool: string): Promise<string[]> {
  if (isSystemFile(realPath(tool))) return [];
  const { stdout = '' } = await execa('ldd', [tool], { reject: false });
  // libz.so.1 => /opt/conda/lib/libz.so.1 (0x00007f…)
  return stdout.match(/\/.*(?= \(0x)/g) ?? [];
}

/** The absolute paths in a command's words: `/a`, `-I/a`, `--sysroot=/a`, `@/a`, `-Wl,-rpath,/a:/b`. */
export function pathsNamedIn(words: readonly string[]): string[] {
  return words
    .filter((word, index) => !/^-[DU]/.test(word) && !/^-[DU]$/.test(words[index - 1] ?? ''))
    .map((word) => word.replace(/^(-[a-zA-Z-]+|@)(?=\/)|^[^/]*[=,](?=\/)/, ''))
    .flatMap((word) => (existsSync(word) ? [word] : word.split(/[,:=]/)))
    .filter((path) => path.startsWith('/') && existsSync(path));
}

export interface Traced {
  real: string;
  /** The symbolic links on the way, each with its target. */
  links: [path: string, target: string][];
}

/** Undefined where the path leads nowhere. */
export function trace(path: string): Traced | undefined {
  if (!existsSync(path)) return undefined;
  const links: Traced['links'] = [];
  const follow = (from: string, way: string): string =>
    way.split('/').reduce(
      (folder, name) => {
        const next = join(folder, name);
        if (!lstatSync(next).isSymbolicLink()) return next;
        links.push([next, readlinkSync(next)]);
        return follow(folder, readlinkSync(next));
      },
      way.startsWith('/') ? '/' : from,
    );
  return { real: follow(process.cwd(), path), links };
}
