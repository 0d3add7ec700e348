// Finds installed LLVMs, and reads their configuration.
import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import { findProgram } from '../../../../base/process/find-program';
import { succeeded, type Runner } from '../../../../base/process/runner';
import { pathsIn, sizeOf } from '../../../../base/storage/files';
import { programsNamed } from '../../../../toolchain/programs';
import { configMacro } from '../cmake/cache';
import { parseCompileCommand } from '../cmake/commands';
import { isLtoOnly } from '../lto';

/** An installed LLVM, as its `llvm-config` describes it. */
export type Installation = Awaited<ReturnType<typeof readInstallation>>;

const configOf = (prefix: string) => findProgram(join(prefix, 'bin/llvm-config'));
const prefixOf = (llvmConfig: string) => dirname(dirname(realpathSync(llvmConfig)));

/** The installation's own folder, given that, its `bin`, or its `llvm-config`. */
export function checkedPrefix(install: string): string {
  const path = resolve(install);
  const given = basename(path).startsWith('llvm-config') ? findProgram(path) : undefined;
  const config = given ?? configOf(path) ?? findProgram(join(path, 'llvm-config'));
  if (config && existsSync(join(prefixOf(config), 'CMakeCache.txt'))) throw errorOf('installation-is-build', { path });
  if (config) return prefixOf(config);
  throw errorOf('not-llvm-installation', { path, exists: existsSync(path) });
}

/** Those on PATH and in the active conda environment that have headers and static libraries. It starts no process. */
export function findInstallations(): { prefix: string; version: string }[] {
  const conda = process.env.CONDA_PREFIX && configOf(process.env.CONDA_PREFIX);
  const prefixes = new Set([...(conda ? [conda] : []), ...programsNamed('llvm-config')].map(prefixOf));
  return [...prefixes].flatMap((prefix) => {
    const version = configMacro(prefix, 'LLVM_VERSION_STRING');
    const isComplete = ['lib', 'lib64'].some((folder) => existsSync(join(prefix, folder, 'libLLVMCore.a')));
    return version && isComplete && !existsSync(join(prefix, 'CMakeCache.txt')) ? [{ prefix, version }] : [];
  });
}

export async function readInstallation(prefix: string, runner: Runner) {
  const file = configOf(prefix);
  if (!file) throw errorOf('installation-gone', { prefix }).offering('prepare');
  const questions = ['--version', '--includedir', '--libdir', '--bindir', '--assertion-mode', '--cxxflags'];
  const answers = (await runner.output({ file, args: questions })).split('\n');
  const [version = '', includeDirectory = '', libraryDirectory = '', binDirectory = '', mode, cxxflags = ''] = answers;

  const lacks = (what: string) => errorOf('installation-incomplete', { version, prefix, what });
  if (!existsSync(join(includeDirectory, 'llvm/Config/llvm-config.h'))) throw lacks('its headers');
  const archives = pathsIn(libraryDirectory, /^lib(LLVM|Polly)\w*\.a$/);
  if (!archives.length) throw lacks('its static libraries');
  const system = await runner.run({ file, args: ['--link-static', '--system-libs'] });
  // llvm-config: error: missing: /usr/lib/llvm-19/lib/libPolly.a
  if (!succeeded(system)) throw lacks(/missing: (.*)/.exec(system.stderr)?.[1] ?? 'some of its static libraries');
  const samples = archives.filter((archive) => /Core|Utils/.test(basename(archive)));
  if (isLtoOnly(samples.sort((a, b) => sizeOf(a)! - sizeOf(b)!)[0])) throw errorOf('installation-is-lto', { prefix });

  // The language and macro flags of its libraries. The one include flag is not quoted, and is known already.
  const { flags } = parseCompileCommand(`c++ ${cxxflags.replace(`-I${includeDirectory}`, '')} -c`, prefix);
  // Such as `-lz`, or a path.
  const systemLibraries = system.stdout.toString().split(/\s+/).filter(Boolean);
  const folders = { includeDirectory, libraryDirectory, binDirectory };
  return { prefix, version, ...folders, assertions: mode === 'ON', flags, archives, systemLibraries };
}

/**
 * What to link after the archives. An installation's own copy of a library comes first, as conda's archives need its
 * newer libstdc++. Packages often leave out the `libz.so` link, so `libz.so.1` will do. A library that is nowhere is
 * left out: the installed tools run without it.
 */
export async function systemLinkArgs(installation: Installation, clang: string, runner: Runner): Promise<string[]> {
  const { libraryDirectory, systemLibraries, flags } = installation;
  const searched = /^libraries: =(.*)/m.exec(await runner.output({ file: clang, args: ['-print-search-dirs'] }))?.[1];
  const folders = [libraryDirectory, ...(searched?.split(delimiter) ?? [])];
  const files = folders.flatMap((folder) => pathsIn(folder));
  const libraries = systemLibraries.flatMap((library) => {
    const name = library.startsWith('-l') ? `lib${library.slice(2)}` : basename(library).split('.')[0];
    const found = files.filter((file) => basename(file).replace(/\.(a|so[.\d]*)$/, '') === name);
    const own = found.find((file) => dirname(file) === libraryDirectory);
    if (own) return [own];
    const isLinkable = library.startsWith('-l') ? found.some((file) => /\.(a|so)$/.test(file)) : existsSync(library);
    return isLinkable ? [library] : found.slice(0, 1);
  });
  return [
    ...flags.filter((flag) => flag.startsWith('-stdlib=')),
    ...[`-L${libraryDirectory}`, '-Xlinker', `-rpath=${libraryDirectory}`, '-Wl,--as-needed', ...libraries],
  ];
}
