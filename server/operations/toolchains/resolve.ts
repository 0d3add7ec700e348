// Turns the id of a toolchain into tools that are up to date.
import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { diagnostic } from '../../base/diagnostics';
import { errorOf, FaultlineError } from '../../base/diagnostics/errors';
import { Runner } from '../../base/process/runner';
import type { Host, ToolchainInfo } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { filesOf, hasOtherProbes, unmeasured } from '../../toolchain/build/freshness';
import type { Manifest } from '../../toolchain/builder';
import { damagedFiles } from '../../toolchain/damage';
import { readDefault, toolchainDirectory } from '../../toolchain/store';
import type { Toolchain } from '../../toolchain/types';
import { bringUpToDate, contextOf, withBaseline } from './building';
import { defaultEntry, findEntry, infoOf, isPrepared } from './catalogue';

export interface ToolchainQuery {
  /** The family's default when absent. */
  id?: string;
  family: ToolchainInfo['family'];
  /** The tools from before the user's edit. */
  baseline?: boolean;
  /** The one tool that has to be up to date. */
  only?: string;
}

/** A toolchain that is named by its id may be of either family. */
export async function lookUp({ id, family }: ToolchainQuery, host: Host): Promise<Manifest | Toolchain> {
  const runner = new Runner(host.signal);
  const entry = id ? await findEntry(id, runner) : await defaultEntry(family, runner);
  if (!entry) throw errorOf('no-compiler', { family }).offering('prepare');
  return entry;
}

/** The tools to run. A prepared toolchain is first rebuilt if its sources have changed. */
export async function resolveToolchain(query: ToolchainQuery, host: Host): Promise<Toolchain> {
  const entry = await lookUp(query, host);
  if (query.baseline && isPrepared(entry)) return currentBaseline(entry, host);
  if (!isPrepared(entry)) return query.id ? { ...entry, notes: [] } : { ...entry, default: true };
  try {
    return toolchainOf(await bringUpToDate(entry, { ...contextOf(entry, host), only: query.only }));
  } catch (error) {
    const files = filesOf(entry.tools);
    const isUsable = files.every(existsSync) && !damagedFiles(entry).some((path) => files.includes(path));
    if (!(error instanceof FaultlineError) || !isUsable) throw error;
    const stale = diagnostic('stale-toolchain', { cause: error.diagnostic });
    const tools = hasOtherProbes(entry) ? unmeasured(entry.tools) : entry.tools;
    return toolchainOf({ ...entry, tools, notes: [stale, ...entry.notes] });
  }
}

export function toolchainOf(manifest: Manifest): Toolchain {
  const resultsDirectory = madeIfPossible(join(toolchainDirectory(manifest.id), 'results', manifest.buildId));
  const { tools } = manifest;
  const isEdited =
    manifest.baselineTools && !manifest.isBaselineBehind && manifest.buildId !== manifest.baselineBuildId;
  const baseline = isEdited && filesOf(manifest.baselineTools!).every(existsSync) ? baselineOf(manifest) : undefined;
  const notes = [...manifest.notes, ...(manifest.lost ?? [])];
  return {
    ...infoOf(manifest, readDefault(manifest.family) === manifest.id),
    tools,
    notes,
    resultsDirectory,
    baseline,
    onDemand: manifest.onDemand,
  };
}

/** The tools without the user's edit. They are built first if the baseline has moved. */
export async function currentBaseline(manifest: Manifest, host: Host): Promise<Toolchain> {
  return baselineOf(await withBaseline(manifest, contextOf(manifest, host)));
}

/** The baseline's tools as they were last built. */
export function baselineOf(manifest: Manifest): Toolchain {
  const { baselineTools: tools, baselineBuildId: buildId } = manifest;
  if (!tools || !buildId || manifest.isBaselineBehind || !filesOf(tools).every(existsSync))
    throw errorOf('no-baseline', { toolchain: manifest.id });
  return toolchainOf({ ...manifest, tools: hasOtherProbes(manifest) ? unmeasured(tools) : tools, buildId });
}

/** The tools that an entry's version names: those from before any edit, where they were kept. Nothing is rebuilt. */
export function asPrepared(entry: Manifest | Toolchain): Toolchain {
  if (!isPrepared(entry)) return entry;
  return entry.baselineTools && !entry.isBaselineBehind ? baselineOf(entry) : toolchainOf(entry);
}

/** A cache that is full or read-only still has tools that work. */
function madeIfPossible(directory: string): string | undefined {
  try {
    mkdirSync(directory, { recursive: true });
    return directory;
  } catch {
    return undefined;
  }
}

/** The id of the toolchain that made the report, if that is still here. */
export function toolchainOfReport({ toolchain: { id, family } }: Report, host: Host): Promise<string | undefined> {
  return lookUp({ id, family }, host).then(
    () => id,
    () => undefined,
  );
}

/** A toolchain whose sources the user can have edited. */
export async function editableToolchain(query: ToolchainQuery, host: Host): Promise<Manifest> {
  const entry = await lookUp(query, host);
  if (isPrepared(entry)) return entry;
  throw errorOf('stock-has-no-source', { toolchain: entry.id }).offering('prepare');
}
