import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { walk, writeIfChanged } from '../../../../toolchain/build/files';
import { isTranslationUnit } from '../../../../toolchain/build/includers';
import type { BuildContext } from '../../../../toolchain/builder';
import type { HostClang } from '../../../../toolchain/host-clang';
import { llvmToolsIn, withSystemTools } from '../../stock';
import { configMacro } from '../cmake/cache';
import { librariesOf } from '../libraries';
import type { Recipe, ToolName } from '../recipe';
import { systemLinkArgs, type Installation } from './installation';
import { sourcesAheadOfRelease } from './release';
import { generateTarget } from './tablegen';

/** Only LLVM's public configuration is installed. This is what its libraries need of the private one. */
const privateConfig = (version: string) => `#include "llvm/Config/llvm-config.h"
#define HAVE_FENV_H 1
#define HAVE_DECL_FE_ALL_EXCEPT 1
#define HAVE_DECL_FE_INEXACT 1
#define PACKAGE_NAME "LLVM"
#define PACKAGE_VERSION "${version}"
`;

const targetOf = (source: string) => /^llvm\/lib\/Target\/[^/]+(?=\/)/.exec(source)?.[0];

/** Compiles against an installation's generated headers, and links against its static libraries. */
export async function installedRecipe(
  sourceRoot: string,
  installation: Installation,
  clang: HostClang,
  { directory, runner }: BuildContext,
): Promise<Recipe> {
  const { prefix, version, includeDirectory, libraryDirectory, binDirectory, assertions, archives } = installation;
  const generated = join(directory, 'generated');
  await writeIfChanged(join(generated, 'include/llvm/Config/config.h'), privateConfig(version));
  const isMacro = (flag: string) => /^-[DU]/.test(flag);
  const common = [
    ...installation.flags.filter((flag) => !isMacro(flag)),
    ...(assertions ? [] : ['-DNDEBUG']),
    ...installation.flags.filter((flag) => isMacro(flag) && flag !== '-DNDEBUG'),
    ...[join(sourceRoot, 'llvm/include'), join(generated, 'include'), includeDirectory].map((path) => `-I${path}`),
  ];
  const hasArchive = (name: string) => archives.includes(join(libraryDirectory, `libLLVM${name}.a`));
  const hasTarget = (source: string) => {
    const target = targetOf(source)?.split('/').pop();
    return !target || hasArchive(`${target}CodeGen`);
  };
  const inputs = [...archives, ...(await systemLinkArgs(installation, clang.path, runner))];
  const link = (tool: ToolName) => ({
    // Since LLVM 19, all of opt but its `main` is a library.
    sources:
      tool === 'opt' && hasArchive('OptDriver')
        ? ['llvm/tools/opt/opt.cpp']
        : walk(sourceRoot, `llvm/tools/${tool}`).files.filter(isTranslationUnit),
    inputs,
  });
  const hasDump = configMacro(join(includeDirectory, '..'), 'LLVM_ENABLE_DUMP') !== undefined;
  // conda keeps FileCheck and its like apart.
  const own = { ...llvmToolsIn(join(prefix, 'libexec/llvm'), assertions), ...llvmToolsIn(binDirectory, assertions) };
  const { tools: existingTools, notes } = await withSystemTools(own, version, runner);
  return {
    sourceRoot,
    version,
    clang,
    launcher: [],
    cwd: directory,
    libraries: librariesOf(sourceRoot).filter(({ folder }) => hasTarget(`${folder}/`)),
    builds: (source) => source.endsWith('.cpp') && hasTarget(source) && !isUnused(source),
    flagsOf(source) {
      const target = targetOf(source);
      return { common, own: target ? [`-I${join(sourceRoot, target)}`, `-I${join(generated, target)}`] : [] };
    },
    backEndAssertions: assertions ? 'present' : hasDump ? 'added' : 'impossible',
    async generate(sources, context) {
      const targets = new Set(sources.flatMap((source) => targetOf(source) ?? []));
      for (const target of targets) await generateTarget(target, join(binDirectory, 'llvm-tblgen'), context);
    },
    outdatedSources: sourcesAheadOfRelease,
    links: { opt: link('opt'), ...(existsSync(join(sourceRoot, 'llvm/tools/llc')) && { llc: link('llc') }) },
    existingTools,
    watched: archives,
    notes,
  };
}

/** Libraries that neither opt nor llc links. Some need generated headers that are not installed. */
function isUnused(source: string): boolean {
  return /^llvm\/lib\/(ExecutionEngine|ToolDrivers|Debuginfod|WindowsManifest|LineEditor|Testing|LTO)\//.test(source);
}
