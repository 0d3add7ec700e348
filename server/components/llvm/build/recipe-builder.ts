// Turns a recipe for recompiling an existing LLVM into a toolchain builder.
import { join } from 'node:path';
import type { PrepareRequest } from '../../../base/protocol/operations';
import { sha256 } from '../../../base/storage/cache';
import { carriedBaseline, isStale, probeVersion, startWatch, type Freshness } from '../../../toolchain/build/freshness';
import { ObjectStore } from '../../../toolchain/build/object-store';
import { differences, digestsOf, readBaseline, saveBaseline, takeSnapshot } from '../../../toolchain/build/snapshot';
import type { BuildContext, Builder, Manifest } from '../../../toolchain/builder';
import { buildTools, buildWithVariables } from './build-tools';
import { chooseLibraries } from './libraries';
import { removeOldLinks } from './link';
import { overlayOf } from './patched';
import type { Recipe, RecipeContext } from './recipe';
import { listSources, llvmEdits } from './sources';

type Built = Manifest<Freshness>;

/** Where an existing LLVM lies, as its manifest keeps it. */
export type Site = Pick<Manifest, 'sourceRoot' | 'buildDirectory' | 'installPrefix'>;

/** One kind of existing LLVM. */
interface RecipeKind extends Pick<Builder, 'kind' | 'claim'> {
  /** Checks what a request names, and fetches or builds what is missing. */
  locate(request: PrepareRequest, context: BuildContext): Promise<Site>;
  /** The request is there during `prepare` only. */
  recipeOf(site: Site, context: BuildContext, request?: PrepareRequest): Promise<Recipe>;
}

export function recipeBuilder({ kind, claim, locate, recipeOf }: RecipeKind): Builder<Freshness> {
  const reopen = async (built: Built, context: BuildContext) => {
    const recipe = await recipeOf(built, context);
    return { ...context, recipe, libraries: recipe.libraries.filter(({ name }) => built.libraries.includes(name)) };
  };
  return {
    kind,
    claim,
    isStale,
    edits: llvmEdits,

    /** Adds the libraries that the request names, and makes the result the baseline for check-fix. */
    async prepare(request, previous, context) {
      const site = await locate(request, context);
      const recipe = await recipeOf(site, context, request);
      const libraries = chooseLibraries(request, previous?.libraries ?? [], recipe.libraries, recipe.sourceRoot);
      return { kind, ...site, ...(await build({ ...context, recipe, libraries }, previous, { explicit: true })) };
    },

    async rebuild(previous, context) {
      const { buildDirectory, installPrefix } = previous;
      const built = await build(await reopen(previous, context), previous, { explicit: false });
      return { kind, buildDirectory, installPrefix, ...built };
    },

    async withVariables(built, wanted, context) {
      const opened = withSources(await reopen(built, context));
      await removeOldLinks([built.tools, built.baselineTools], context.directory);
      return buildWithVariables(wanted, opened);
    },

    async withPatch(built, files, context) {
      const opened = withSources(await reopen(built, context));
      return buildTools({ ...opened, overlay: await overlayOf(files, opened) });
    },
  };
}

type Chosen = Omit<RecipeContext, 'sources' | 'digests' | 'store'>;

function withSources(context: Chosen, files = listSources(context.recipe.sourceRoot, context.components).files) {
  const digests = digestsOf(context);
  const store = new ObjectStore(join(context.directory, 'objects'), digests, context.recipe.cwd);
  return { ...context, digests, store, sources: takeSnapshot(context.recipe.sourceRoot, files, digests) };
}

async function build(context: Chosen, previous: Built | undefined, { explicit }: { explicit: boolean }) {
  const { recipe, libraries } = context;
  const { sourceRoot } = recipe;
  context.host.progress({ stage: 'Looking for changes in LLVM' });
  const { files, folders } = listSources(sourceRoot, context.components);
  // A folder changes when a file is added to it.
  const watched = [...[...files, ...folders].map((path) => join(sourceRoot, path)), ...recipe.watched];
  const watch = startWatch(watched, context.directory);
  const opened = withSources(context, files);
  const { sources, digests } = opened;

  const isBaseline = explicit || !differences(readBaseline(context.directory) ?? {}, sources).length;
  const baselineTools = isBaseline ? undefined : previous && carriedBaseline(previous);
  const only = baselineTools && context.only;
  const { built, behind } = await buildTools({ ...opened, only });
  const ours = { ...built, ...Object.fromEntries(behind.map((name) => [name, baselineTools![name]])) };
  const tools = { ...recipe.existingTools, ...ours };
  const buildId = sha256(JSON.stringify(ours)).slice(0, 16);
  if (explicit) await saveBaseline(sourceRoot, sources, context);
  await Promise.all([digests.save(), watch.save()]);
  await removeOldLinks([tools, previous?.tools, previous?.baselineTools], context.directory);

  return {
    id: context.id,
    family: 'llvm' as const,
    version: recipe.version,
    commit: recipe.commit,
    sourceRoot,
    libraries: libraries.map(({ name }) => name),
    tools,
    buildId,
    behind,
    baselineTools: isBaseline ? tools : baselineTools,
    baselineBuildId: isBaseline ? buildId : previous?.baselineBuildId,
    notes: recipe.notes,
    details: { stamp: watch.stamp, probeVersion: probeVersion() },
  };
}
