// Makes a toolchain of a GCC that the user built with coverage.
import { existsSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { sha256 } from '../../../base/storage/cache';
import { stampOf } from '../../../toolchain/build/digests';
import { hasChanged } from '../../../toolchain/build/freshness';
import { markBaseline } from '../../../toolchain/build/snapshot';
import type { BuildContext, Builder, Manifest } from '../../../toolchain/builder';
import type { Tool } from '../../../toolchain/types';
import type { GccTree } from './configure';
import { gccEdits, listSources, watchSources } from './edits';
import { describeSource, isGccSource, realFolder, requireGccSource } from './source';

const kind = 'coverage-gcc';

/** A GCC that the user configured with `--enable-coverage`. It is used as it is, and never written to. */
export const coverageGccBuilder: Builder<{ stamp: string }> = {
  kind,

  claim({ gcc, source, build }) {
    if (!source || !build || !(gcc || isGccSource(source))) return undefined;
    return `gcc-${sha256(`${realFolder(source)}\n${realFolder(build)}`).slice(0, 8)}-coverage`;
  },

  async prepare({ source, build }, _previous, context) {
    const tree = { sourceRoot: realFolder(source!), buildDirectory: realFolder(build!) };
    const manifest = await describe(tree, context);
    await markBaseline(tree.sourceRoot, listSources(tree.sourceRoot), context);
    return manifest;
  },

  isStale: ({ details }, directory) => hasChanged(details.stamp, directory),
  rebuild: ({ sourceRoot, buildDirectory }, context) =>
    describe({ sourceRoot: sourceRoot!, buildDirectory: buildDirectory! }, context),
  edits: gccEdits,
};

async function describe({ sourceRoot, buildDirectory }: GccTree, context: BuildContext) {
  requireGccSource(sourceRoot);
  const folder = compilerFolder(buildDirectory);
  const compilers = ['cc1', 'cc1plus'].filter((name) => existsSync(join(folder, name)));
  const binaries = compilers.map((name) => join(folder, name));
  const watch = watchSources(sourceRoot, binaries, context);

  const builtAt = statSync(binaries[0]!).mtimeMs;
  const unbuilt = listSources(sourceRoot).find((path) => statSync(join(sourceRoot, path)).mtimeMs > builtAt);
  if (unbuilt) throw errorOf('gcc-coverage-build-behind', { path: unbuilt, build: folder });
  await watch.save();

  const measured = (path: string): Tool => ({
    path,
    assertions: true,
    instrumentation: { kind: 'gcov', binaries: [path], buildDirectory: folder, sourceRoot },
  });
  return {
    ...(await describeSource(sourceRoot, context)),
    kind,
    libraries: compilers,
    buildDirectory,
    tools: {
      gcc: { path: join(folder, 'xgcc'), args: [`-B${folder}/`], assertions: true },
      ...Object.fromEntries(compilers.map((name) => [name, measured(join(folder, name))])),
    },
    buildId: sha256(binaries.map(stampOf).join()).slice(0, 16),

    details: { stamp: watch.stamp },
  } satisfies Manifest;
}

/** `--build` may name the top of the build or its `gcc` folder. */
function compilerFolder(build: string): string {
  const hasCompiler = (folder: string) => ['cc1', 'xgcc'].every((name) => existsSync(join(folder, name)));
  const folder = [join(build, 'gcc'), build].find(hasCompiler);
  if (!folder) throw errorOf('gcc-not-built', { build });
  if (!readdirSync(folder).some((name) => name.endsWith('.gcno'))) throw errorOf('gcc-without-coverage', { build });
  return folder;
}
