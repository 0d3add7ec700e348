// Builds an instrumented GCC from Debian's source package or from a checkout.
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { findProgram } from '../../../base/process/find-program';
import type { PrepareRequest } from '../../../base/protocol/operations';
import { sha256 } from '../../../base/storage/cache';
import { carriedBaseline, isStale, probeVersion, type Freshness } from '../../../toolchain/build/freshness';
import { markBaseline } from '../../../toolchain/build/snapshot';
import type { BuildContext, Builder, Manifest } from '../../../toolchain/builder';
import { ensurePackages } from '../../../toolchain/debian/packages';
import { ensureClang } from '../../../toolchain/host-clang';
import { configure, type GccTree } from './configure';
import { gccEdits, listSources, watchSources } from './edits';
import { makeCompiler } from './make';
import { publish, removeToolsExcept } from './publish';
import { isGccSource, realFolder, requireGccSource, describeSource, unpackDebianSource } from './source';

const debianId = 'gcc-12';
const purpose = 'Instrumenting GCC';
const buildPackages = ['gcc', 'g++', 'make', 'flex', 'xz-utils', 'libgmp-dev', 'libmpfr-dev', 'libmpc-dev'];

/** Builds cc1 with block coverage in our cache, from Debian's source package or from the user's checkout. */
export const gccBuilder: Builder<Freshness> = {
  kind: 'gcc',

  claim({ gcc, source, build }) {
    if (build) return undefined;
    if (!source) return gcc ? debianId : undefined;
    return gcc || isGccSource(source) ? `gcc-${sha256(realFolder(source)).slice(0, 8)}` : undefined;
  },

  async prepare(request, _previous, context) {
    const sourceRoot = await obtainSource(request, context);
    const manifest = await build(sourceRoot, context, request.yes);
    await markBaseline(sourceRoot, listSources(sourceRoot), context);
    await removeToolsExcept([manifest.buildId], context.directory);
    return { ...manifest, baselineTools: manifest.tools, baselineBuildId: manifest.buildId };
  },

  isStale,

  async rebuild(previous, context) {
    requireGccSource(previous.sourceRoot!);
    const built = await build(previous.sourceRoot!, context);
    const manifest = { ...previous, baselineTools: carriedBaseline(previous), ...built };
    await removeToolsExcept([manifest.buildId, previous.buildId, previous.baselineBuildId], context.directory);
    return manifest;
  },

  edits: gccEdits,
};

async function obtainSource({ source, libraries, backend, yes }: PrepareRequest, context: BuildContext) {
  if (libraries?.length || backend) throw errorOf('gcc-has-no-libraries');
  const consent = { purpose, yes };
  if (!source) {
    await ensurePackages(['gcc-12-source', ...buildPackages], consent, context);
    await unpackDebianSource(join(context.directory, 'source'), context);
    return realFolder(join(context.directory, 'source'));
  }
  requireGccSource(realFolder(source));
  // Elsewhere, GCC's own configure says what is missing.
  if (findProgram('apt-get')) await ensurePackages(buildPackages, consent, context);
  return realFolder(source);
}

async function build(sourceRoot: string, context: BuildContext, yes?: boolean): Promise<Manifest<Freshness>> {
  const watch = watchSources(sourceRoot, [], context);
  const tree: GccTree = { sourceRoot, buildDirectory: join(context.directory, 'build') };
  const clang = await ensureClang({ purpose, yes }, context);
  await configure(tree, clang, context);
  await makeCompiler(tree, clang, context);
  const published = await publish(tree, context);
  await watch.save();
  return {
    ...(await describeSource(sourceRoot, context)),
    kind: gccBuilder.kind,
    libraries: ['cc1'],
    ...published,
    details: { stamp: watch.stamp, probeVersion: probeVersion() },
  };
}
