// Makes a toolchain of an LLVM that the user built with coverage.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { errorOf } from '../../../../base/diagnostics/errors';
import { readJson, sha256 } from '../../../../base/storage/cache';
import { modifiedAt, pathsIn } from '../../../../base/storage/files';
import { stampOf } from '../../../../toolchain/build/digests';
import { hasChanged, startWatch } from '../../../../toolchain/build/freshness';
import { markBaseline } from '../../../../toolchain/build/snapshot';
import { gitState } from '../../../../toolchain/build/upstream';
import type { BuildContext, Builder, Manifest } from '../../../../toolchain/builder';
import { llvmToolsIn, withSystemTools } from '../../stock';
import { isWithin, librariesOf, primaryOf } from '../libraries';
import { listSources, llvmEdits } from '../sources';
import { configMacro } from './cache';
import { checkedBuild, checkedSource, idOf, type Checkout } from './checkout';
import { hasAssertions, parseCompileCommand } from './commands';
import { readGraph } from './graph';

const kind = 'coverage-llvm';
const coverageFlag = / (?:(-fcoverage-mapping)|--?coverage|-ftest-coverage)(?=[\s"])/;

/** A build that already has LLVM_BUILD_INSTRUMENTED_COVERAGE or `--coverage`. It is used as it is. */
export const coverageLlvmBuilder: Builder<{ stamp: string }> = {
  kind,

  claim({ gcc, source, build }) {
    if (gcc || !source || !build) return undefined;
    const checkout = checkedBuild(source, build);
    const commands = ['build.ninja', 'compile_commands.json'].map((name) => join(build, name)).find(existsSync);
    const hasCoverage = commands && coverageFlag.test(readFileSync(commands, 'latin1'));
    return hasCoverage ? `${idOf(checkedSource(source), checkout.build)}-coverage` : undefined;
  },

  async prepare(request, _previous, context) {
    const checkout = checkedBuild(request.source!, request.build!);
    const manifest = await describe(checkout, context);
    await markBaseline(checkout.sourceRoot, listSources(checkout.sourceRoot, context.components).files, context);
    return manifest;
  },

  isStale: ({ details }, directory) => hasChanged(details.stamp, directory),
  rebuild: ({ sourceRoot, buildDirectory }, context) =>
    describe({ sourceRoot: sourceRoot!, build: buildDirectory! }, context),
  edits: llvmEdits,
};

async function describe({ sourceRoot, build }: Checkout, context: BuildContext) {
  const covered = (await compileCommands(build, context)).filter(({ command }) => coverageFlag.test(command));
  const assertions = hasAssertions(parseCompileCommand(covered[0]?.command ?? '', build).flags);
  const { components } = context;
  const own = llvmToolsIn(join(build, 'bin'), assertions, components);
  const primary = primaryOf(components).tool;
  if (!own[primary] || !covered[0]) throw errorOf('coverage-tool-not-built', { build, tool: primary });

  const sharedLibraries = pathsIn(join(build, 'lib'), /^libLLVM.*\.so/).flatMap((path) =>
    existsSync(path) ? realpathSync(path) : [],
  );
  const coverageKind = coverageFlag.exec(covered[0].command)![1] ? 'llvm-cov' : 'gcov';
  const measured = components.flatMap(({ tool }) => own[tool] ?? []);
  for (const tool of measured) {
    const binaries = [tool.path, ...new Set(sharedLibraries)];
    tool.instrumentation = { kind: coverageKind, binaries, buildDirectory: build, sourceRoot };
  }

  const binaries = [...measured.map(({ path }) => path), ...sharedLibraries];
  const { files } = listSources(sourceRoot, components);
  const git = await gitState(sourceRoot, context.runner);
  const watched = [...files.map((file) => join(sourceRoot, file)), ...binaries, ...git.watched];
  const watch = startWatch(watched, context.directory);
  // The log shows a run of ninja that found a change to have no effect on the tools.
  const builtAt = Math.max(...[...binaries, join(build, '.ninja_log')].map(modifiedAt));
  const unbuilt = files.filter((file) => modifiedAt(join(sourceRoot, file)) > builtAt);
  if (unbuilt.length) throw errorOf('change-needs-coverage-build', { files: unbuilt, build, tool: primary });
  await watch.save();

  const sources = covered.map(({ file }) => relative(sourceRoot, resolve(build, file)));
  const libraries = librariesOf(sourceRoot, components)
    .filter(({ folder, component }) => own[component.tool] && sources.some((file) => isWithin(folder, file)))
    .map(({ name }) => name);
  const version = configMacro(build, 'LLVM_VERSION_STRING') ?? 'unknown';
  return {
    id: context.id,
    kind,
    family: 'llvm',
    version,
    commit: git.commit,
    sourceRoot,
    buildDirectory: build,
    libraries,
    ...(await withSystemTools(own, version, context.runner)),
    buildId: sha256(binaries.map(stampOf).join()).slice(0, 16),
    details: { stamp: watch.stamp },
  } satisfies Manifest;
}

/** A coverage build needs no relinking, so it may as well come from Makefiles. */
async function compileCommands(build: string, { runner }: BuildContext): Promise<{ command: string; file: string }[]> {
  if (!existsSync(join(build, 'build.ninja'))) return readJson(join(build, 'compile_commands.json')) ?? [];
  return [...(await readGraph(build, runner))].flatMap(([output, edge]) => (output.endsWith('.cpp.o') ? [edge] : []));
}
