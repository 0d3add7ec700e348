import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { FaultlineError } from '../../../../base/diagnostics/errors';
import type { BuildContext } from '../../../../toolchain/builder';
import { ensureClang } from '../../../../toolchain/host-clang';
import { llvmToolsIn, withSystemTools } from '../../stock';
import { librariesOf } from '../libraries';
import { refuseLtoOnly } from '../lto';
import type { Recipe, ToolName } from '../recipe';
import { configMacro, readCmakeCache } from './cache';
import { gitState, type Checkout } from './checkout';
import { hasAssertions, parseCompileCommand } from './commands';
import { partsOf, readGraph, type ToolParts } from './graph';
import { refuseUnbuildable, sourcesAheadOfBuild } from './outdated';

/** Compiles with the flags of a CMake and Ninja build, and links against its objects. */
export async function cmakeRecipe(
  checkout: Checkout,
  yes: boolean | undefined,
  context: BuildContext,
): Promise<Recipe> {
  const { sourceRoot, build } = checkout;
  const { runner } = context;
  context.host.progress({ stage: `Reading ${build}` });
  const tools = await builtTools(checkout, context);
  const objects = new Map([...tools.values()].flatMap((parts) => [...parts.objects]));
  refuseUnlinkable(objects, build);
  const commands = new Map([...objects].map(([source, { command }]) => [source, parseCompileCommand(command, build)]));

  const commandsIn = (folder: string) =>
    [...commands].flatMap(([source, command]) => (source.startsWith(`${folder}/`) ? [command] : []));
  const libraries = librariesOf(sourceRoot).filter(
    ({ folder, part }) => commandsIn(folder).length && (part === 'middle-end' || tools.has('llc')),
  );
  const [typical, ...others] = libraries.flatMap(({ folder }) => commandsIn(folder));
  if (!typical)
    throw new FaultlineError('setup', `The opt in ${build} is not built from the libraries of ${sourceRoot}.`);
  const common = new Set(typical.flags.filter((flag) => others.every(({ flags }) => flags.includes(flag))));
  const assertions = hasAssertions(typical.flags);
  const hasDump = configMacro(build, 'LLVM_ENABLE_DUMP') !== undefined;

  const version = configMacro(build, 'LLVM_VERSION_STRING') ?? 'unknown';
  const ownTools = llvmToolsIn(join(build, 'bin'), assertions);
  const { tools: existingTools, notes } = await withSystemTools(ownTools, version, runner);
  const git = await gitState(sourceRoot, runner);
  const link = ({ objects, external }: ToolParts) => ({
    sources: [],
    inputs: ['-Wl,--start-lib', ...[...objects.values()].map(({ path }) => path), '-Wl,--end-lib', ...external],
  });
  return {
    sourceRoot,
    version,
    commit: git.commit,
    clang: await ensureClang({ preferred: typical.compiler, purpose: 'Adding coverage to LLVM', yes }, context),
    launcher: typical.launcher,
    cwd: context.directory,
    libraries,
    builds: (source) => objects.has(source),
    flagsOf(source) {
      const { flags } = commands.get(source)!;
      const language = source.endsWith('.c') ? ['-xc'] : [];
      return {
        common: flags.filter((flag) => common.has(flag)),
        own: [...flags.filter((flag) => !common.has(flag)), ...language],
      };
    },
    backEndAssertions: assertions ? 'present' : hasDump ? 'added' : 'impossible',
    async outdatedSources(sources) {
      await refuseUnbuildable(Object.keys(sources), objects, [...tools.keys()], checkout, runner);
      return sourcesAheadOfBuild(Object.keys(sources), objects, checkout);
    },
    links: Object.fromEntries([...tools].map(([tool, parts]) => [tool, link(parts)])),
    existingTools,
    watched: [
      ...['build.ninja', 'bin', '.ninja_log'].map((name) => join(build, name)),
      ...[...objects.values()].map(({ path }) => path),
      ...git.watched,
    ],
    notes,
  };
}

/** Ours take the place of single objects, in a link that should take seconds. */
function refuseUnlinkable(objects: ToolParts['objects'], build: string): void {
  const wayOut = (option: string) =>
    `Configure a build with ${option}, or prepare with --install or with --source alone.`;
  if ([...objects.keys()].some((source) => /\/Unity\/unity_\w+\.cxx$/.test(source))) {
    const problem = `${build} is a unity build, whose objects cannot be replaced one source at a time.`;
    throw new FaultlineError('bad-input', `${problem} ${wayOut('-DCMAKE_UNITY_BUILD=OFF')}`);
  }
  const optimisedLate = [...objects.values()].find(({ command }) => / -flto\b/.test(command));
  refuseLtoOnly(optimisedLate?.path, build, wayOut('-DLLVM_ENABLE_LTO=OFF'));
}

/** opt, and llc if that has been built too. */
async function builtTools(
  { sourceRoot, build }: Checkout,
  { runner }: BuildContext,
): Promise<Map<ToolName, ToolParts>> {
  const generator = readCmakeCache(build)?.get('CMAKE_GENERATOR');
  if (generator !== 'Ninja') {
    const problem = generator ? `was generated for "${generator}"` : 'is no longer a CMake build';
    const wayOut = 'Configure a build with -G Ninja, or prepare with --source alone.';
    throw new FaultlineError('bad-input', `${build} ${problem}. ${wayOut}`);
  }
  const graph = await readGraph(build, runner);
  const tools = new Map<ToolName, ToolParts>();
  for (const tool of ['opt', 'llc'] as const) {
    const executable = join(build, 'bin', tool);
    if (!existsSync(executable) || !graph.has(executable)) continue;
    const parts = partsOf(executable, graph, build, sourceRoot);
    if ([...parts.objects.values()].every(({ path }) => existsSync(path))) tools.set(tool, parts);
  }
  if (tools.has('opt')) return tools;
  throw new FaultlineError('setup', `opt is not fully built in ${build}. Run "ninja -C ${build} opt" first.`);
}
