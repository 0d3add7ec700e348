// Turns a recipe for recompiling an existing LLVM into a toolchain builder.
import { pick } from 'lodash-es';
import { join } from 'node:path';
import type { PrepareRequest } from '../../../base/protocol/operations';
import { isStale, probeVersion, startWatch } from '../../../toolchain/build/freshness';
import { ObjectStore } from '../../../toolchain/build/object-store';
import {
  digestsOf,
  readBaseline,
  saveBaseline,
  saveCopies,
  takeSnapshot,
  type Baseline,
} from '../../../toolchain/build/snapshot';
import { gitState } from '../../../toolchain/build/upstream';
import type { BuildContext, Builder, Manifest } from '../../../toolchain/builder';
import { baselineHolder, buildBaseline, buildIdOf, survivingBaseline, withBaselineTools, type Built } from './baseline';
import { buildTools, buildWithVariables } from './build-tools';
import { buildHelpers } from './helpers';
import { chooseLibraries, chosenComponents } from './libraries';
import { removeOldLinks } from './link';
import { overlayOf } from './patched';
import type { Recipe, RecipeContext } from './recipe';
import { baselineSources, listSources, llvmEdits, presentSources } from './sources';

/** Where an existing LLVM lies, as its manifest keeps it. */
export type Site = Pick<Manifest, 'sourceRoot' | 'buildDirectory' | 'installPrefix'>;

/** One kind of existing LLVM. */
interface RecipeKind extends Pick<Builder, 'kind' | 'claim'> {
  /** Checks what a request names, and fetches or builds what is missing. */
  locate(request: PrepareRequest, context: BuildContext): Promise<Site>;
  /** The request is there during `prepare` only. */
  recipeOf(site: Site, context: BuildContext, request?: PrepareRequest): Promise<Recipe>;
}

export function recipeBuilder({ kind, claim, locate, recipeOf }: RecipeKind): Builder<Built['details']> {
  const reopen = async (built: Built, given: BuildContext) => {
    const context = within(built, given);
    const recipe = await recipeOf(built, context);
    return { ...context, recipe, libraries: recipe.libraries.filter(({ name }) => built.libraries.includes(name)) };
  };
  return {
    kind,
    claim,
    isStale,
    edits: (built, context) => llvmEdits(built, within(built, context)),

    /** Adds the libraries that the request names. With no upstream branch, the result is the baseline. */
    async prepare(request, previous, given) {
      const options = [...(previous?.components ?? []), ...(request.components ?? [])];
      const context = { ...given, components: chosenComponents(given.components, options, request.libraries) };
      const site = await locate(request, context);
      const recipe = await recipeOf(site, context, request);
      const onDemand = request.onDemand ?? (request.backend && !request.components?.length && previous?.onDemand);
      const libraries = chooseLibraries(
        { ...request, onDemand },
        previous?.libraries ?? [],
        recipe.libraries,
        recipe.sourceRoot,
      );
      const origin = { kind, ...site, onDemand: request.onDemand ?? previous?.onDemand };
      return build({ ...context, recipe, libraries }, origin, previous, { explicit: true });
    },

    async rebuild(previous, context) {
      const { buildDirectory, installPrefix, onDemand } = previous;
      const origin = { kind, buildDirectory, installPrefix, onDemand };
      return build(await reopen(previous, context), origin, previous, { explicit: false });
    },

    async rebuildBaseline(built, given) {
      const context = within(built, given);
      const sourceRoot = built.sourceRoot!;
      const baseline = await baselineSources(sourceRoot, presentSources(sourceRoot, context), context);
      if (survivingBaseline(built, baseline, built.libraries)?.isWhole) return built;
      const { branch = '' } = await gitState(sourceRoot, context.runner);
      const tools = await buildBaseline(built, baseline, branch, withSources(await reopen(built, context)));
      return withBaselineTools(built, tools, baseline, context);
    },

    helpers: async (built, wanted, context) => buildHelpers(wanted, withSources(await reopen(built, context))),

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

const within = (built: Built, context: BuildContext): BuildContext => ({
  ...context,
  components: chosenComponents(context.components, built.components),
});

type Chosen = Omit<RecipeContext, 'sources' | 'digests' | 'store'>;

function withSources(context: Chosen, files = listSources(context.recipe.sourceRoot, context.components).files) {
  const digests = digestsOf(context);
  const store = new ObjectStore(join(context.directory, 'objects'), digests, context.recipe.cwd);
  return { ...context, digests, store, sources: takeSnapshot(context.recipe.sourceRoot, files, digests) };
}

type Origin = Pick<Manifest, 'kind' | 'buildDirectory' | 'installPrefix' | 'onDemand'>;

async function build(
  context: Chosen,
  origin: Origin,
  previous: Built | undefined,
  { explicit }: { explicit: boolean },
) {
  const { recipe, directory } = context;
  const { sourceRoot } = recipe;
  const libraries = context.libraries.map(({ name }) => name);
  context.host.progress({ stage: 'Looking for changes in LLVM' });
  const { files, folders } = listSources(sourceRoot, context.components);
  const { commit, branch = '', watched: gitFiles } = await gitState(sourceRoot, context.runner);
  // A folder changes when a file is added to it.
  const watched = [...[...files, ...folders].map((path) => join(sourceRoot, path)), ...recipe.watched, ...gitFiles];
  const watch = startWatch(watched, directory);
  const opened = withSources(context, files);
  const { sources, digests, store } = opened;

  const found = await baselineSources(sourceRoot, sources, context);
  const baseline: Baseline = explicit && !found.mergeBase ? { sources, texts: new Map() } : found;
  const isEdited = baseline.texts.size > 0;
  const surviving = previous && survivingBaseline(previous, baseline, libraries);
  const standIns = isEdited && surviving?.isWhole ? surviving.tools : undefined;
  const { built, behind } = await buildTools({ ...opened, only: standIns && context.only });
  const tools = { ...recipe.existingTools, ...built, ...pick(standIns, behind) };

  if (explicit) await saveBaseline(sourceRoot, sources, context);
  await saveCopies(sourceRoot, sources, [baseline.sources, readBaseline(directory) ?? {}], context);
  await store.hold(isEdited ? [branch] : [branch, baselineHolder(branch)]);
  await Promise.all([digests.save(), watch.save()]);
  await removeOldLinks([tools, previous?.tools, previous?.baselineTools], directory);

  const manifest: Built = {
    ...origin,
    ...{ id: context.id, family: 'llvm', version: recipe.version, commit, sourceRoot, libraries, tools, behind },
    components: context.components.flatMap(({ option }) => option ?? []),
    buildId: buildIdOf(tools, context),
    notes: recipe.notes,
    details: { stamp: watch.stamp, probeVersion: probeVersion(), baseline: previous?.details.baseline },
  };
  if (!isEdited) return withBaselineTools(manifest, tools, baseline, context);
  // Tools that no longer hold are kept too, as the baseline may move back to them.
  const { baselineTools, baselineBuildId } = previous ?? {};
  return { ...manifest, baselineTools, baselineBuildId, isBaselineBehind: !surviving?.isWhole };
}
