import { join } from 'node:path';
import type { PatchedFiles, PrepareRequest } from '../../../base/protocol/operations';
import { sha256 } from '../../../base/storage/cache';
import { Digests } from '../../../toolchain/build/digests';
import { carriedBaseline, probeVersion, type Freshness } from '../../../toolchain/build/freshness';
import { ObjectStore } from '../../../toolchain/build/object-store';
import { differences, editsSinceBaseline, readBaseline, saveBaseline, takeSnapshot } from '../../../toolchain/build/snapshot';
import { startWatch } from '../../../toolchain/build/watch';
import type { BuildContext, Edits, Manifest, WithVariables } from '../../../toolchain/builder';
import { buildTools, buildWithVariables } from './build-tools';
import { chooseLibraries, type Library } from './libraries';
import { removeOldLinks } from './link';
import { overlayOf } from './patched';
import type { Recipe } from './recipe';
import { listSources } from './sources';

type Built = Omit<Manifest<Freshness>, 'kind'>;

const digestsOf = ({ directory }: BuildContext) => new Digests(join(directory, 'digests.json'));

/** Adds the libraries that the request names, and makes the result the baseline for check-fix. */
export function prepareFromRecipe(
  recipe: Recipe,
  request: PrepareRequest,
  previous: Built | undefined,
  context: BuildContext,
) {
  const libraries = chooseLibraries(request, previous?.libraries ?? [], recipe.libraries, recipe.sourceRoot);
  return buildFromRecipe(recipe, libraries, { previous, explicit: true }, context);
}

export function rebuildFromRecipe(recipe: Recipe, previous: Built, context: BuildContext) {
  const libraries = recipe.libraries.filter(({ name }) => previous.libraries.includes(name));
  return buildFromRecipe(recipe, libraries, { previous, explicit: false }, context);
}

/** What a build beside the toolchain's own tools starts from. */
function sideBuild(recipe: Recipe, built: Built, context: BuildContext) {
  const libraries = recipe.libraries.filter(({ name }) => built.libraries.includes(name));
  const digests = digestsOf(context);
  const store = new ObjectStore(join(context.directory, 'objects'), digests, recipe.cwd);
  const sources = takeSnapshot(recipe.sourceRoot, listSources(recipe.sourceRoot).files, digests);
  return { libraries, digests, sources, recipeContext: { ...context, recipe, store } };
}

export async function variablesFromRecipe(recipe: Recipe, built: Built, wanted: WithVariables, context: BuildContext) {
  const { libraries, sources, recipeContext } = sideBuild(recipe, built, context);
  await removeOldLinks([built.tools, built.baselineTools], context.directory);
  return buildWithVariables(wanted, libraries, sources, recipeContext);
}

export async function patchedFromRecipe(recipe: Recipe, built: Built, files: PatchedFiles, context: BuildContext) {
  const { libraries, digests, sources, recipeContext } = sideBuild(recipe, built, context);
  const overlay = await overlayOf(files, Object.keys(sources), digests, recipeContext);
  return buildTools(libraries, sources, { ...recipeContext, overlay });
}

async function buildFromRecipe(
  recipe: Recipe,
  libraries: readonly Library[],
  { previous, explicit }: { previous: Built | undefined; explicit: boolean },
  context: BuildContext,
): Promise<Built> {
  const { sourceRoot } = recipe;
  context.host.progress({ stage: 'Looking for changes in LLVM' });
  const { files, folders } = listSources(sourceRoot);
  // A folder changes when a file is added to it.
  const watched = [...[...files, ...folders].map((path) => join(sourceRoot, path)), ...recipe.watched];
  const watch = startWatch(watched, context.directory);
  const digests = digestsOf(context);
  const store = new ObjectStore(join(context.directory, 'objects'), digests, recipe.cwd);
  const sources = takeSnapshot(sourceRoot, files, digests);

  const isBaseline = explicit || !differences(readBaseline(context.directory) ?? {}, sources).length;
  const baselineTools = isBaseline ? undefined : previous && carriedBaseline(previous);
  const only = baselineTools && context.only;
  const { built, behind } = await buildTools(libraries, sources, { ...context, only, recipe, store });
  const ours = { ...built, ...Object.fromEntries(behind.map((name) => [name, baselineTools![name]])) };
  const tools = { ...recipe.existingTools, ...ours };
  const buildId = sha256(JSON.stringify(ours)).slice(0, 16);
  if (explicit) await saveBaseline(sourceRoot, sources, context);
  await Promise.all([digests.save(), watch.save()]);
  await removeOldLinks([tools, previous?.tools, previous?.baselineTools], context.directory);

  return {
    id: context.id,
    family: 'llvm',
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

export function llvmEdits({ sourceRoot }: Pick<Manifest, 'sourceRoot'>, context: BuildContext): Promise<Edits> {
  const digests = digestsOf(context);
  return editsSinceBaseline(sourceRoot!, takeSnapshot(sourceRoot!, listSources(sourceRoot!).files, digests), context);
}
