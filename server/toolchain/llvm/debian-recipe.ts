import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { FaultlineError } from '../../protocol/errors';
import { walk, writeIfChanged } from '../build/files';
import { includersOf, isTranslationUnit } from '../build/includers';
import { differences, type Snapshot } from '../build/snapshot';
import type { BuildContext } from '../builder';
import { debianMajor } from '../debian/packages';
import { llvmToolsIn } from '../stock/llvm';
import { readJson, writeJson } from '../store';
import { librariesOf } from './libraries';
import type { Recipe, RecipeContext, ToolName } from './recipe';
import { CannotRebuild, feedsGenerator } from './sources';
import { generateTarget } from './tablegen';

const prefix = `/usr/lib/llvm-${debianMajor}`;
const bin = (name: string) => join(prefix, 'bin', name);
const systemLibraries = ['rt', 'dl', 'm', 'z3', 'z', 'zstd', 'xml2'].map((name) => `-l${name}`);

export function installedVersion(): string {
  const config = join(prefix, 'include/llvm/Config/llvm-config.h');
  const version = existsSync(config) && /LLVM_VERSION_STRING "(.+)"/.exec(readFileSync(config, 'utf8'))?.[1];
  if (version) return version;
  throw new FaultlineError('setup', `llvm-${debianMajor}-dev is not installed. Run faultline prepare.`, 'prepare');
}

/** Debian ships LLVM's public configuration only. This is what its libraries need of the private one. */
const privateConfig = (version: string) => `#include "llvm/Config/llvm-config.h"
#define HAVE_FENV_H 1
#define HAVE_DECL_FE_ALL_EXCEPT 1
#define HAVE_DECL_FE_INEXACT 1
#define PACKAGE_NAME "LLVM"
#define PACKAGE_VERSION "${version}"
`;

const targetOf = (source: string) => /^llvm\/lib\/Target\/[^/]+(?=\/)/.exec(source)?.[0];

/** Compiles against Debian's generated headers, and links against its static libraries. */
export async function debianRecipe({ directory }: BuildContext): Promise<Recipe> {
  const sourceRoot = join(directory, 'source');
  const generated = join(directory, 'generated');
  const version = installedVersion();
  await writeIfChanged(join(generated, 'include/llvm/Config/config.h'), privateConfig(version));
  const common = [
    ...['-std=c++17', '-fno-exceptions', '-DNDEBUG', '-D_GNU_SOURCE'],
    ...['CONSTANT', 'FORMAT', 'LIMIT'].map((kind) => `-D__STDC_${kind}_MACROS`),
    ...[join(sourceRoot, 'llvm'), generated, prefix].map((root) => `-I${join(root, 'include')}`),
  ];
  const archives = readdirSync(join(prefix, 'lib'))
    .filter((name) => /^lib(LLVM|Polly)\w*\.a$/.test(name))
    .map((name) => join(prefix, 'lib', name));
  const hasArchive = (source: string) => {
    const target = targetOf(source)?.split('/').pop();
    return !target || archives.includes(join(prefix, `lib/libLLVM${target}CodeGen.a`));
  };
  const link = (tool: ToolName, sources: string[]) => ({
    sources: sources.filter((source) => source.startsWith(`llvm/tools/${tool}/`) && isTranslationUnit(source)),
    inputs: [...archives, '-Wl,--as-needed', ...systemLibraries],
  });
  return {
    sourceRoot,
    version,
    clang: { path: bin('clang++'), identity: `clang ${version}`, linker: bin('ld.lld') },
    launcher: [],
    cwd: directory,
    libraries: librariesOf(sourceRoot).filter(({ folder }) => hasArchive(`${folder}/`)),
    builds: (source) => source.endsWith('.cpp') && hasArchive(source) && !isUnused(source),
    flagsOf(source) {
      const target = targetOf(source);
      return { common, own: target ? [`-I${join(sourceRoot, target)}`, `-I${join(generated, target)}`] : [] };
    },
    backEndAssertions: 'added',
    async generate(sources, context) {
      const targets = new Set(sources.flatMap((source) => targetOf(source) ?? []));
      for (const target of targets) await generateTarget(target, bin('llvm-tblgen'), context);
    },
    outdatedSources,
    links: {
      // The rest of opt is in libLLVMOptDriver.a.
      opt: link('opt', ['llvm/tools/opt/opt.cpp']),
      llc: link('llc', walk(sourceRoot, 'llvm/tools/llc').files),
    },
    existingTools: llvmToolsIn(join(prefix, 'bin'), false),
    watched: archives,
    notes: [],
  };
}

/** Libraries that neither opt nor llc links. Some need generated headers that Debian does not ship. */
function isUnused(source: string): boolean {
  return /^llvm\/lib\/(ExecutionEngine|ToolDrivers|Debuginfod|WindowsManifest|LineEditor|Testing|LTO)\//.test(source);
}

async function outdatedSources(sources: Snapshot, { recipe, directory, id }: RecipeContext): Promise<string[]> {
  const file = join(directory, 'pristine.json');
  const pristine = readJson<{ version: string; sources: Snapshot }>(file);
  // The first build follows the unpacking, so it sees what Debian's libraries were built from.
  if (!pristine) return writeJson(file, { version: recipe.version, sources }).then(() => []);
  if (pristine.version !== recipe.version) {
    const wayOut = `Remove the toolchain ${id} and prepare it again.`;
    throw new FaultlineError(
      'setup',
      `The system's LLVM changed from ${pristine.version} to ${recipe.version}. ${wayOut}`,
    );
  }
  const changed = differences(pristine.sources, sources);
  // Support's platform code and C files need the configuration that Debian does not ship.
  const needsConfig = (source: string) =>
    source.startsWith('llvm/lib/Support/') &&
    (!source.endsWith('.cpp') || readFileSync(join(recipe.sourceRoot, source), 'latin1').includes('Config/config.h'));
  const includers = includersOf(recipe.sourceRoot, Object.keys(sources));
  const refused = changed.filter((path) => feedsGenerator(path) || !sources[path] || includers(path).some(needsConfig));
  if (refused.length) {
    throw new CannotRebuild(refused, 'Undo it, or prepare from a build of your own with --source and --build.');
  }
  return [...new Set(changed.flatMap(includers))];
}
