// Lays out the folder that lit takes for a build.
import { existsSync, readFileSync } from 'node:fs';
import { mkdir, symlink, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { findProgram } from '../../../base/process/find-program';
import type { Runner } from '../../../base/process/runner';
import { listQuietly } from '../../../base/storage/files';
import type { Manifest } from '../../../toolchain/builder';
import type { Toolchain } from '../../../toolchain/types';
import { configMacro } from '../build/cmake/cache';
import { stockLlvms } from '../stock';
import { fillSiteConfig } from './site-config';

export interface Suite {
  /** An empty folder for lit to write in. */
  root: string;
  sourceRoot: string;
  /** The checkout's folder whose tests run, such as `llvm`. */
  project: string;
}

/** lit does not start without these, and any version of them will do. */
export const essentials = ['FileCheck', 'not', 'count', 'llvm-config'];

/**
 * Lays out what lit takes for a build folder: the tools under `bin`, and a site configuration under `test`. Returns the
 * tools' own paths, by name.
 */
export async function layOutSuite(
  { root, sourceRoot, project }: Suite,
  { python, tools }: { python: string; tools: Toolchain['tools'] },
  manifest: Manifest,
  runner: Runner,
): Promise<Map<string, string>> {
  await Promise.all(['bin', 'test'].map((folder) => mkdir(join(root, folder), { recursive: true })));
  const programs = await programsFor(tools, manifest, runner);
  const missing = essentials.filter((name) => !programs.has(name));
  if (missing.length) throw errorOf('lit-lacks-tools', { missing });
  for (const [name, path] of programs) await symlink(path, join(root, 'bin', name));

  const source = join(sourceRoot, 'llvm');
  // Both a build folder and an installation keep their generated headers under `include`.
  const built = manifest.buildDirectory ?? dirname(dirname(programs.get('llvm-config')!));
  const targetList = join(built, 'include/llvm/Config/Targets.def');
  const targets = existsSync(targetList) ? readFileSync(targetList, 'utf8').match(/(?<=^LLVM_TARGET\()\w+/gm) : [];
  const hostTriple = configMacro(built, 'LLVM_HOST_TRIPLE') ?? '';
  const config = fillSiteConfig(readFileSync(join(sourceRoot, project, 'test/lit.site.cfg.py.in'), 'utf8'), {
    [`${project.toUpperCase()}_SOURCE_DIR`]: join(sourceRoot, project),
    [`${project.toUpperCase()}_BINARY_DIR`]: root,
    CURRENT_TOOLS_DIR: join(root, 'bin'),
    LLVM_SOURCE_DIR: source,
    LLVM_BINARY_DIR: root,
    LLVM_TOOLS_DIR: join(root, 'bin'),
    LLVM_LIBS_DIR: join(built, 'lib'),
    // Our tools are static and load no plugin, so lit must find none.
    SHLIBDIR: root,
    SHLIBEXT: '.so',
    LLVM_PLUGIN_EXT: '.so',
    Python3_EXECUTABLE: python,
    HOST_OS: 'Linux',
    LLVM_HOST_TRIPLE: hostTriple,
    LLVM_TARGET_TRIPLE: configMacro(built, 'LLVM_DEFAULT_TARGET_TRIPLE') ?? hostTriple,
    LLVM_NATIVE_ARCH: configMacro(built, 'LLVM_NATIVE_ARCH') ?? '',
    TARGETS_TO_BUILD: targets?.join(' ') ?? '',
    ENABLE_ASSERTIONS: (tools[project] ?? tools[`${project}-opt`] ?? tools.opt!).assertions,
    LLVM_ENABLE_THREADS: true,
  });
  await writeFile(join(root, 'test/lit.site.cfg.py'), config);
  return programs;
}

/** By name: the toolchain's own, then their neighbours, then the essentials from any LLVM of the system. */
async function programsFor(
  tools: Toolchain['tools'],
  manifest: Manifest,
  runner: Runner,
): Promise<Map<string, string>> {
  const programs = new Map(Object.entries(tools).map(([name, tool]) => [name, tool!.path]));
  const add = (folder: string, names: readonly string[]) => {
    for (const name of names) {
      const path = programs.get(name) ?? findProgram(join(folder, name));
      if (path) programs.set(name, path);
    }
  };
  const helperFolders = [tools['llvm-config'], tools.FileCheck].map((helper) => helper && dirname(helper.path));
  const folders = [manifest.buildDirectory && join(manifest.buildDirectory, 'bin'), ...helperFolders];
  for (const folder of folders) if (folder) add(folder, listQuietly(folder));
  for (const stock of await stockLlvms(runner)) if (stock.tools.opt) add(dirname(stock.tools.opt.path), essentials);
  return programs;
}
