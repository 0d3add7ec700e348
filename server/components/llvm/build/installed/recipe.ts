// The recipe for an installed LLVM.
import { compact } from 'lodash-es';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import { pathsIn, readQuietly } from '../../../../base/storage/files';
import { walk, writeIfChanged } from '../../../../toolchain/build/files';
import { isTranslationUnit } from '../../../../toolchain/build/includers';
import type { BuildContext, ComponentSource } from '../../../../toolchain/builder';
import type { HostClang } from '../../../../toolchain/host-clang';
import { llvmToolsIn, withSystemTools } from '../../stock';
import { backEndAssertionsOf } from '../cmake/cache';
import type { Library } from '../libraries';
import { librariesOf, projectOf } from '../libraries';
import type { Link, Recipe } from '../recipe';
import { systemLinkArgs, type Installation } from './installation';
import { sourcesAheadOfRelease } from './release';
import { generateHeaders } from './tablegen';

/** Only LLVM's public configuration is installed. This is what its libraries need of the private one. */
const privateConfig = (version: string) => `#include "llvm/Config/llvm-config.h"
#define HAVE_FENV_H 1
#define HAVE_DECL_FE_ALL_EXCEPT 1
#define HAVE_DECL_FE_INEXACT 1
#define PACKAGE_NAME "LLVM"
#define PACKAGE_VERSION "${version}"
`;

const targetOf = (source: string) => /^llvm\/lib\/Target\/[^/]+(?=\/)/.exec(source)?.[0];

/** The library whose private headers TableGen may have to make. */
const generatingFolderOf = (source: string, libraries: readonly Library[]) =>
  targetOf(source) ??
  libraries.find((it) => it.source === source)?.folder ??
  /^(?!llvm\/)\w+\/lib\/\w+(?=\/)/.exec(source)?.[0];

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
  const language = [
    ...installation.flags.filter((flag) => !isMacro(flag)),
    ...(assertions ? [] : ['-DNDEBUG']),
    ...installation.flags.filter((flag) => isMacro(flag) && flag !== '-DNDEBUG'),
  ];
  const includes = [join(sourceRoot, 'llvm/include'), join(generated, 'include'), includeDirectory].map(
    (path) => `-I${path}`,
  );
  const hasTarget = (source: string) => {
    const target = targetOf(source)?.split('/').pop();
    return !target || archives.includes(join(libraryDirectory, `libLLVM${target}CodeGen.a`));
  };
  const systemArgs = await systemLinkArgs(installation, clang.path, runner);
  const link = async ({
    tool,
    option,
    toolFolder,
    driver,
    archives: pattern,
  }: ComponentSource): Promise<[string, Link]> => {
    const own = pattern ? pathsIn(libraryDirectory, pattern) : [];
    if (option && (!own.length || !existsSync(join(binDirectory, `${option}-tblgen`))))
      throw errorOf('installation-lacks-component', { prefix, option });
    const hasDriver = driver && existsSync(join(libraryDirectory, driver.archive));
    const sources = hasDriver ? compact([driver.main]) : walk(sourceRoot, toolFolder!).files.filter(isTranslationUnit);
    // CMake writes the `main` of such a tool.
    if (option && readQuietly(join(sourceRoot, toolFolder!, 'CMakeLists.txt')).includes('GENERATE_DRIVER')) {
      const template = readQuietly(join(sourceRoot, 'llvm/cmake/modules/llvm-driver-template.cpp.in'));
      sources.push(
        await writeIfChanged(join(generated, `${tool}-driver.cpp`), template.replaceAll('@TOOL_NAME@', tool)),
      );
    }
    return [tool, { sources, inputs: [...own, ...archives, ...systemArgs], prefix }];
  };
  const present = components.filter(({ toolFolder }) => toolFolder && existsSync(join(sourceRoot, toolFolder)));

  const libraries = librariesOf(sourceRoot, present).filter(({ folder }) => hasTarget(`${folder}/`));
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
    libraries,
    builds: (source) => source.endsWith('.cpp') && hasTarget(source) && !isUnused(source),
    flagsOf(source) {
      const [project, folder] = [projectOf(source), generatingFolderOf(source, libraries)];
      // Its headers in the checkout come before those that are installed. clang is written for a compiler without TBAA.
      const ofProject = project === 'llvm' ? [] : ['-fno-strict-aliasing', `-I${join(sourceRoot, project, 'include')}`];
      const own = folder ? [sourceRoot, generated].map((root) => `-I${join(root, folder)}`) : [];
      return { common: [...language, ...ofProject, ...includes], own };
    },
    backEndAssertions: backEndAssertionsOf(join(includeDirectory, '..'), assertions),
    async generate(jobs, context) {
      for (const folder of new Set(jobs.flatMap(({ source }) => generatingFolderOf(source, libraries) ?? [])))
        await generateHeaders(folder, join(binDirectory, `${projectOf(folder)}-tblgen`), context);
    },
    outdatedSources: sourcesAheadOfRelease,
    links: Object.fromEntries(await Promise.all(present.map(link))),
    existingTools,
    watched: archives,
    notes,
  };
}

/** Libraries that no component's tool links. Some need generated headers that are not installed. */
function isUnused(source: string): boolean {
  return /^llvm\/lib\/(ExecutionEngine|ToolDrivers|Debuginfod|WindowsManifest|LineEditor|Testing|LTO)\//.test(source);
}
