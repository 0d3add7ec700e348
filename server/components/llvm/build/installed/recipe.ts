// The recipe for an installed LLVM.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathsIn } from '../../../../base/storage/files';
import { walk, writeIfChanged } from '../../../../toolchain/build/files';
import { isTranslationUnit } from '../../../../toolchain/build/includers';
import type { BuildContext, ComponentSource } from '../../../../toolchain/builder';
import type { HostClang } from '../../../../toolchain/host-clang';
import { llvmToolsIn, withSystemTools } from '../../stock';
import { backEndAssertionsOf } from '../cmake/cache';
import { librariesOf } from '../libraries';
import type { Recipe } from '../recipe';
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
  { directory, runner, components }: BuildContext,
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
  const hasTarget = (source: string) => {
    const target = targetOf(source)?.split('/').pop();
    return !target || archives.includes(join(libraryDirectory, `libLLVM${target}CodeGen.a`));
  };
  const systemArgs = await systemLinkArgs(installation, clang.path, runner);
  const link = ({ toolFolder, driver, archives: pattern }: ComponentSource) => {
    const own = pattern ? pathsIn(libraryDirectory, pattern) : [];
    const hasDriver = driver && existsSync(join(libraryDirectory, driver.archive));
    const sources = hasDriver ? [driver.main] : walk(sourceRoot, toolFolder!).files.filter(isTranslationUnit);
    return { sources, inputs: [...own, ...archives, ...systemArgs] };
  };
  const present = components.filter(({ toolFolder }) => toolFolder && existsSync(join(sourceRoot, toolFolder)));

  // conda keeps FileCheck and its like apart.
  const own = {
    ...llvmToolsIn(join(prefix, 'libexec/llvm'), assertions),
    ...llvmToolsIn(binDirectory, assertions, components),
  };
  const { tools: existingTools, notes } = await withSystemTools(own, version, runner);
  return {
    sourceRoot,
    version,
    clang,
    launcher: [],
    cwd: directory,
    libraries: librariesOf(sourceRoot, present).filter(({ folder }) => hasTarget(`${folder}/`)),
    builds: (source) => source.endsWith('.cpp') && hasTarget(source) && !isUnused(source),
    flagsOf(source) {
      const target = targetOf(source);
      // Another project of the checkout, such as clang, has public headers of its own.
      const project = source.startsWith('llvm/') ? [] : [join(sourceRoot, source.replace(/\/.*/, '/include'))];
      const folders = target ? [join(sourceRoot, target), join(generated, target)] : project;
      return { common, own: folders.map((folder) => `-I${folder}`) };
    },
    backEndAssertions: backEndAssertionsOf(join(includeDirectory, '..'), assertions),
    async generate(jobs, context) {
      const targets = new Set(jobs.flatMap(({ source }) => targetOf(source) ?? []));
      for (const target of targets) await generateTarget(target, join(binDirectory, 'llvm-tblgen'), context);
    },
    outdatedSources: sourcesAheadOfRelease,
    links: Object.fromEntries(present.map((component) => [component.tool, link(component)])),
    existingTools,
    watched: archives,
    notes,
  };
}

/** Libraries that no component's tool links. Some need generated headers that are not installed. */
function isUnused(source: string): boolean {
  return /^llvm\/lib\/(ExecutionEngine|ToolDrivers|Debuginfod|WindowsManifest|LineEditor|Testing|LTO)\//.test(source);
}
