// The recipe for a CMake and Ninja build.
import { intersection, memoize, partition } from 'lodash-es';
import { existsSync, realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import type { Runner } from '../../../../base/process/runner';
import type { BuildContext, Components } from '../../../../toolchain/builder';
import { ensureClang } from '../../../../toolchain/host-clang';
import { llvmToolsIn, withSystemTools } from '../../stock';
import { librariesOf, primaryOf, projectOf } from '../libraries';
import { isLtoOnly } from '../lto';
import type { Recipe } from '../recipe';
import { backEndAssertionsOf, configMacro, readCmakeCache } from './cache';
import { type Checkout } from './checkout';
import { hasAssertions, parseCompileCommand } from './commands';
import { partsOf, readGraph, type Graph, type ToolParts } from './graph';
import { helperOf } from './helper';
import { refuseUnbuildable, sourcesAheadOfBuild } from './outdated';

/** Compiles with the flags of a CMake and Ninja build, and links against its objects. */
export async function cmakeRecipe(
  checkout: Checkout,
  yes: boolean | undefined,
  context: BuildContext,
): Promise<Recipe> {
  const { sourceRoot, build } = checkout;
  const { runner, components } = context;
  context.host.progress({ stage: `Reading ${build}` });
  const graph = await ninjaGraph(build, runner);
  const tools = builtTools(graph, checkout, components);
  const objects = new Map([...tools.values()].flatMap((parts) => [...parts.objects]));
  refuseUnlinkable(objects, build);
  const commands = new Map([...objects].map(([source, { command }]) => [source, parseCompileCommand(command, build)]));

  const commandsIn = (folder: string) =>
    [...commands].flatMap(([source, command]) => (source.startsWith(`${folder}/`) ? [command] : []));
  const libraries = librariesOf(sourceRoot, components).filter(
    ({ folder, source, component }) =>
      (source ? commands.has(source) : commandsIn(folder).length) && tools.has(component.tool),
  );
  const commandsOf = (project: string) =>
    [...new Set(libraries.map(({ folder }) => folder))].flatMap((folder) =>
      projectOf(folder) === project ? commandsIn(folder) : [],
    );
  const [typical] = commandsOf('llvm');
  if (!typical) throw errorOf('tool-of-other-libraries', { tool: primaryOf(components).tool, build, root: sourceRoot });
  const commonTo = memoize(
    (project: string) => new Set(intersection(...commandsOf(project).map(({ flags }) => flags))),
  );
  const assertions = hasAssertions(typical.flags);

  const version = configMacro(build, 'LLVM_VERSION_STRING') ?? 'unknown';
  const ownTools = llvmToolsIn(join(build, 'bin'), assertions, components);
  const { tools: existingTools, notes } = await withSystemTools(ownTools, version, runner);

  const link = ({ objects, external }: ToolParts) => ({
    sources: [],
    prefix: build,
    inputs: ['-Wl,--start-lib', ...[...objects.values()].map(({ path }) => path), '-Wl,--end-lib', ...external],
  });
  return {
    sourceRoot,
    version,

    clang: await ensureClang({ preferred: typical.compiler, purpose: 'Adding coverage to LLVM', yes }, context),
    launcher: typical.launcher,
    cwd: context.directory,
    libraries,
    builds: (source) => objects.has(source),
    flagsOf(source) {
      const [shared, own] = partition(commands.get(source)!.flags, (flag) => commonTo(projectOf(source)).has(flag));
      return { common: shared, own: source.endsWith('.c') ? [...own, '-xc'] : own };
    },
    backEndAssertions: backEndAssertionsOf(build, assertions),
    async outdatedSources({ sources }) {
      await refuseUnbuildable(Object.keys(sources), objects, [...tools.keys()], checkout, runner);
      return sourcesAheadOfBuild(Object.keys(sources), objects, checkout);
    },
    links: Object.fromEntries([...tools].map(([tool, parts]) => [tool, link(parts)])),
    helper: (tool) => helperOf(tool, { graph, checkout, shared: objects, assertions }, runner),
    existingTools,
    watched: [
      ...['build.ninja', 'bin', '.ninja_log'].map((name) => join(build, name)),
      ...[...objects.values()].map(({ path }) => path),
    ],
    notes,
  };
}

/** Ours take the place of single objects, in a link that should take seconds. */
function refuseUnlinkable(objects: ToolParts['objects'], build: string): void {
  if ([...objects.keys()].some((source) => /\/Unity\/unity_\w+\.cxx$/.test(source))) {
    throw errorOf('build-is-unity', { build });
  }
  const optimisedLate = [...objects.values()].find(({ command }) => / -flto\b/.test(command));
  if (isLtoOnly(optimisedLate?.path)) throw errorOf('build-is-lto', { build });
}

function ninjaGraph(build: string, runner: Runner): Promise<Graph> {
  const generator = readCmakeCache(build)?.get('CMAKE_GENERATOR');
  if (generator !== 'Ninja') throw errorOf('build-not-ninja', { build, generator });
  return readGraph(build, runner);
}

/** The primary component's tool, and those of the others that have been built too. */
function builtTools(graph: Graph, { sourceRoot, build }: Checkout, components: Components) {
  const tools = new Map<string, ToolParts>();
  for (const { tool } of components) {
    const path = join(build, 'bin', tool);
    // clang is a link to clang-N.
    const executable = existsSync(path) && join(build, 'bin', basename(realpathSync(path)));
    if (!executable || !graph.has(executable)) continue;
    const parts = partsOf(executable, graph, build, sourceRoot);
    if ([...parts.objects.values()].every(({ path }) => existsSync(path))) tools.set(tool, parts);
  }
  const primary = primaryOf(components).tool;
  if (tools.has(primary)) return tools;
  throw errorOf('tool-not-built', { tool: primary, build });
}
