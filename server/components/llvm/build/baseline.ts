// Builds the tools without the user's edit, and tells when those from earlier still hold.
import { isEqual, mapValues, omit, pickBy } from 'lodash-es';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { sha256 } from '../../../base/storage/cache';
import { stampOf } from '../../../toolchain/build/digests';
import { filesOf, probeVersion, unmeasured, type Freshness } from '../../../toolchain/build/freshness';
import { ObjectStore } from '../../../toolchain/build/object-store';
import type { Baseline, Snapshot } from '../../../toolchain/build/snapshot';
import type { BuildContext, Manifest } from '../../../toolchain/builder';
import { buildTools } from './build-tools';
import { replacing } from './patched';
import type { RecipeContext } from './recipe';
import { feedsGenerator } from './sources';

/** What a set of tools was made from. */
interface Made {
  sources: string;
  libraries: string[];
  probeVersion: string;
  /** Stamps of the components' tools that are the existing build's, which its next build replaces. */
  existing: Record<string, string>;
}

export type Built = Manifest<Freshness & { baseline?: Made }>;
type Tools = Manifest['tools'];

const idOf = (value: unknown) => sha256(JSON.stringify(value)).slice(0, 16);
const idOfSources = (sources: Snapshot) => idOf(Object.entries(sources).sort());

const componentTools = (tools: Tools, { components }: BuildContext): Tools =>
  pickBy(tools, (_, name) => components.some(({ tool }) => tool === name));

function existingStamps(tools: Tools, context: BuildContext): Made['existing'] {
  const isOurs = (path: string) => path.startsWith(join(context.directory, 'bin/'));
  const existing = pickBy(componentTools(tools, context), (tool) => !isOurs(tool!.path));
  return mapValues(existing, (tool) => stampOf(tool!.path));
}

export const buildIdOf = (tools: Tools, context: BuildContext) =>
  idOf([componentTools(tools, context), existingStamps(tools, context)]);

/** Makes these tools the manifest's baseline. */
export function withBaselineTools(built: Built, tools: Tools, { sources }: Baseline, context: BuildContext): Built {
  const baseline = {
    sources: idOfSources(sources),
    libraries: built.libraries,
    probeVersion: probeVersion(),
    existing: existingStamps(tools, context),
  };
  return {
    ...built,
    baselineTools: tools,
    baselineBuildId: buildIdOf(tools, context),
    isBaselineBehind: undefined,
    details: { ...built.details, baseline },
  };
}

/** Those of the earlier baseline's tools that have these sources. `isWhole` where nothing is left to build. */
export function survivingBaseline(earlier: Built, { sources }: Baseline, libraries: readonly string[]) {
  const { baselineTools: tools, details } = earlier;
  const made = details.baseline;
  if (!tools || made?.sources !== idOfSources(sources) || !filesOf(tools).every(existsSync)) return undefined;
  const replaced = Object.keys(made.existing).filter((name) => made.existing[name] !== stampOf(tools[name]!.path));
  const isMeasuredAlike = made.probeVersion === probeVersion() && isEqual(made.libraries, libraries);
  const kept = omit(tools, replaced);
  return {
    tools: made.probeVersion === probeVersion() ? kept : unmeasured(kept),
    isMeasuredAlike,
    isWhole: isMeasuredAlike && replaced.length === 0,
  };
}

/** Compiles what reads an edited file from its old text. The objects are those that a checkout without the edit gives. */
export async function buildBaseline(built: Built, baseline: Baseline, branch: string, context: RecipeContext) {
  const { recipe, directory, digests, sources } = context;
  const surviving = survivingBaseline(built, baseline, built.libraries);
  const generatorInputs = [...baseline.texts.keys()].filter(feedsGenerator);
  const lost = [...baseline.texts].flatMap(([file, text]) => (baseline.sources[file] && !text ? file : []));
  if (generatorInputs.length || lost.length) {
    if (surviving) return surviving.tools;
    throw errorOf('baseline-needs-own-build', { files: [...generatorInputs, ...lost], mergeBase: baseline.mergeBase });
  }
  const texts = [...baseline.texts].flatMap(([file, text]) => (text ? [[file, text] as const] : []));
  const hashes = new Map(texts.map(([file]) => [join(recipe.sourceRoot, file), baseline.sources[file]!]));
  const store = new ObjectStore(join(directory, 'objects'), digests.with(hashes), recipe.cwd);
  const undone = await replacing(texts, Object.keys(sources), recipe.sourceRoot, join(directory, 'before-edit'));
  const kept = surviving?.isMeasuredAlike ? componentTools(surviving.tools, context) : {};
  const made = await buildTools({ ...context, store, undone }, (tool) => !kept[tool]);
  await store.hold([baselineHolder(branch)]);
  return { ...recipe.existingTools, ...kept, ...made.built };
}

/** No branch has a space in its name. */
export const baselineHolder = (branch: string) => `${branch} baseline`;
