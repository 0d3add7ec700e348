import { setMaxListeners } from 'node:events';
import { accessSync, constants, existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { Runner } from '../../base/process/runner';
import { FaultlineError, messageOf } from '../../base/diagnostics/errors';
import type { Host } from '../../base/protocol/operations';
import { cacheDirectory } from '../../base/storage/cache';
import { backEndSource } from '../../components/llvm-codegen/source';
import { middleEndSource } from '../../components/llvm-opt/source';
import { filesOf, hasOtherProbes } from '../../toolchain/build/freshness';
import type { BuildContext, Builder, Manifest } from '../../toolchain/builder';
import { builders } from '../../components/builders';
import { damagedFiles, problemOfMove, removeDamaged, spellingOf, withSizes } from '../../toolchain/damage';
import { withLock } from '../../toolchain/lock';
import { readManifest, toolchainDirectory, writeManifest } from '../../toolchain/store';

export function contextOf(id: string, host: Host, jobs?: number): BuildContext {
  // Each running process listens for cancellation.
  setMaxListeners(0, host.signal);
  const directory = spellingOf(toolchainDirectory(id), readManifest(id));
  const components = [middleEndSource, backEndSource];
  return { components, id, directory, host, runner: new Runner(host.signal, jobs) };
}

export function builderOf({ kind, id }: Manifest): Builder {
  const builder = builders.find((candidate) => candidate.kind === kind);
  if (builder) return builder;
  throw new FaultlineError('setup', `Another version of Faultline made ${id}. Remove it and prepare again.`, 'prepare');
}

/** Gives `work` the toolchain's folder to itself, and saves the manifest that it returns. */
export async function changeToolchain(
  context: BuildContext,
  work: (current: Manifest | undefined) => Promise<Manifest>,
): Promise<Manifest> {
  try {
    return await withLock(context.directory, context.host, async () => {
      await mkdir(context.directory, { recursive: true });
      // Read under the lock: whoever we waited for may have done the work.
      const current = readManifest(context.id);
      const made = await work(current);
      if (made === current) return made;
      const next = withSizes(made, context.directory);
      await writeManifest(next);
      await removeOldResults([next.buildId, next.baselineBuildId, current?.buildId], context.directory);
      return next;
    });
  } catch (error) {
    throw explainDiskError(error);
  }
}

/** The manifest with tools that match the sources. */
export async function bringUpToDate(manifest: Manifest, context: BuildContext): Promise<Manifest> {
  const builder = builderOf(manifest);
  const { directory } = context;
  const isBehind = ({ behind = [] }: Manifest) => behind.some((tool) => tool === (context.only ?? tool));
  const needsWork = (state: Manifest) =>
    isBehind(state) || damagedFiles(state).length > 0 || builder.isStale(state, directory);
  if (!needsWork(manifest)) return manifest;
  const moved = problemOfMove(manifest, directory);
  if (moved) throw new FaultlineError(moved, 'prepare');
  if (![directory, dirname(directory)].every(isWritable)) return withoutWriting(manifest, context);
  return changeToolchain(context, async (current) => {
    if (!current) throw new FaultlineError('setup', `${manifest.id} was removed. Run faultline prepare.`, 'prepare');
    if (!needsWork(current)) return current;
    for (const path of damagedFiles(current)) context.host.log(`${path} is missing or cut off, and is made again.`);
    await removeDamaged(current);
    return { ...(await builder.rebuild(current, context)), lost: current.lost };
  });
}

/** Making a cache read-only touches every file in it. So its tools are up to date as long as no text has changed. */
async function withoutWriting(manifest: Manifest, context: BuildContext): Promise<Manifest> {
  const problem = async () => {
    const [damaged] = [...damagedFiles(manifest), ...filesOf(manifest.tools).filter((path) => !existsSync(path))];
    if (damaged) return `${damaged} is missing or cut off`;
    if (hasOtherProbes(manifest)) return `Another version of Faultline linked ${manifest.id}`;
    const edits = await builderOf(manifest).edits?.(manifest, context);
    const isBaseline = manifest.buildId === manifest.baselineBuildId;
    return isBaseline && !edits?.changedFiles.length ? undefined : `The sources of ${manifest.id} were edited`;
  };
  const found = await problem();
  if (!found) return manifest;
  const wayOut = 'Have its owner run faultline prepare, or set FAULTLINE_CACHE to a folder of your own.';
  throw new FaultlineError('setup', `${found}, and ${cacheDirectory()} cannot be written. ${wayOut}`);
}

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

async function removeOldResults(keep: (string | undefined)[], directory: string): Promise<void> {
  const results = join(directory, 'results');
  for (const name of await readdir(results).catch(() => [])) {
    if (!keep.includes(name)) await rm(join(results, name), { recursive: true, force: true, maxRetries: 3 });
  }
}

function explainDiskError(error: unknown): unknown {
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? '';
  const elsewhere = 'set FAULTLINE_CACHE to another folder';
  if (['ENOSPC', 'EDQUOT'].includes(code) || /No space left on device|Disk quota exceeded/.test(messageOf(error))) {
    const wayOut = `Free some space and run again, which resumes the build, or ${elsewhere}.`;
    return new FaultlineError('setup', `The disk that holds ${cacheDirectory()} is full. ${wayOut}`);
  }
  if (['EACCES', 'EROFS', 'ENOTDIR', 'EEXIST'].includes(code)) {
    return new FaultlineError('setup', `${messageOf(error)}. Correct that, or ${elsewhere}.`);
  }
  return error;
}
