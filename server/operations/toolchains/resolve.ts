import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { diagnostic } from '../../base/diagnostics';
import { Runner } from '../../base/process/runner';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Host, ToolchainInfo } from '../../base/protocol/operations';
import { filesOf, hasOtherProbes, unmeasured } from '../../toolchain/build/freshness';
import type { Manifest } from '../../toolchain/builder';
import { bringUpToDate, contextOf } from './building';
import { defaultEntry, findEntry, infoOf, isPrepared } from './catalogue';
import { damagedFiles } from '../../toolchain/damage';
import { readDefault, toolchainDirectory } from '../../toolchain/store';
import type { Toolchain } from '../../toolchain/types';

export interface ToolchainQuery {
  /** The family's default when absent. */
  id?: string;
  family: ToolchainInfo['family'];
  /** The tools from before the user's edit. */
  baseline?: boolean;
}

const noCompiler = {
  llvm: 'There is no opt or clang on PATH. Run "faultline prepare", or install LLVM.',
  gcc: 'There is no gcc on PATH. Run "faultline prepare --gcc", or install GCC.',
};

/** A toolchain that is named by its id may be of either family. */
export async function lookUp({ id, family }: ToolchainQuery, host: Host): Promise<Manifest | Toolchain> {
  const runner = new Runner(host.signal);
  const entry = id ? await findEntry(id, runner) : await defaultEntry(family, runner);
  if (!entry) throw new FaultlineError('setup', noCompiler[family], 'prepare');
  return entry;
}

/** The tools to run. A prepared toolchain is first rebuilt if its sources have changed. */
export async function resolveToolchain(query: ToolchainQuery, host: Host): Promise<Toolchain> {
  const entry = await lookUp(query, host);
  if (query.baseline && isPrepared(entry)) return baselineOf(entry);
  if (!isPrepared(entry)) return query.id ? { ...entry, notes: [] } : { ...entry, default: true };
  try {
    return toolchainOf(await bringUpToDate(entry, contextOf(entry.id, host)));
  } catch (error) {
    const files = filesOf(entry.tools);
    const isUsable = files.every(existsSync) && !damagedFiles(entry).some((path) => files.includes(path));
    if (!(error instanceof FaultlineError) || !isUsable) throw error;
    const stale = `This toolchain is stale: its lines may not match the source, as it could not be rebuilt. ${error.message}`;
    const tools = hasOtherProbes(entry) ? unmeasured(entry.tools) : entry.tools;
    return toolchainOf({ ...entry, tools, notes: [diagnostic('stored-note', { text: stale }), ...entry.notes] });
  }
}

export function toolchainOf(manifest: Manifest): Toolchain {
  const resultsDirectory = madeIfPossible(join(toolchainDirectory(manifest.id), 'results', manifest.buildId));
  const { tools } = manifest;
  const isEdited = manifest.baselineTools && manifest.buildId !== manifest.baselineBuildId;
  const baseline = isEdited && filesOf(manifest.baselineTools!).every(existsSync) ? baselineOf(manifest) : undefined;
  const notes = [...manifest.notes, ...(manifest.lost ?? [])];
  return {
    ...infoOf(manifest, readDefault(manifest.family) === manifest.id),
    tools,
    notes,
    resultsDirectory,
    baseline,
  };
}

/** The tools as the last `prepare` left them. Nothing is rebuilt for them. */
export function baselineOf(manifest: Manifest): Toolchain {
  const { baselineTools: tools, baselineBuildId: buildId } = manifest;
  if (!tools || !buildId || !filesOf(tools).every(existsSync)) {
    const wayOut = 'Undo the edit, run faultline prepare, and make the edit again.';
    throw new FaultlineError('setup', `${manifest.id} keeps no tools from before an edit. ${wayOut}`);
  }
  return toolchainOf({ ...manifest, tools: hasOtherProbes(manifest) ? unmeasured(tools) : tools, buildId });
}

/** The tools that an entry's version names: those from before any edit, where they were kept. Nothing is rebuilt. */
export function asPrepared(entry: Manifest | Toolchain): Toolchain {
  if (!isPrepared(entry)) return entry;
  return entry.baselineTools ? baselineOf(entry) : toolchainOf(entry);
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
