// Locks a prepared toolchain, and brings it up to date.
import { setMaxListeners } from 'node:events';
import { accessSync, constants, existsSync } from 'node:fs';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { errorOf, FaultlineError, messageOf } from '../../base/diagnostics/errors';
import { Runner } from '../../base/process/runner';
import type { Host } from '../../base/protocol/operations';
import { cacheDirectory } from '../../base/storage/cache';
import { builders, componentsOf } from '../../components';
import { filesOf, hasOtherProbes } from '../../toolchain/build/freshness';
import type { BuildContext, Builder, Helpers, Manifest } from '../../toolchain/builder';
import { damagedFiles, problemOfMove, removeDamaged, spellingOf, withSizes } from '../../toolchain/damage';
import { withLock } from '../../toolchain/lock';
import { readManifest, toolchainDirectory, writeManifest } from '../../toolchain/store';

export function contextOf({ id, family }: Pick<Manifest, 'id' | 'family'>, host: Host, jobs?: number): BuildContext {
  // Each running process listens for cancellation.
  setMaxListeners(0, host.signal);
  const directory = spellingOf(toolchainDirectory(id), readManifest(id));

  return { components: componentsOf(family), id, directory, host, runner: new Runner(host.signal, jobs) };
}

export function builderOf({ kind, id }: Manifest): Builder {
  const builder = builders.find((candidate) => candidate.kind === kind);
  if (builder) return builder;
  throw errorOf('unknown-builder', { toolchain: id }).offering('prepare');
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
    if (!current) throw errorOf('toolchain-removed', { toolchain: manifest.id }).offering('prepare');
    if (!needsWork(current)) return current;
    for (const path of damagedFiles(current)) context.host.log(`${path} is missing or cut off, and is made again.`);
    await removeDamaged(current);
    return { ...(await builder.rebuild(current, context)), lost: current.lost };
  });
}

/** The manifest with tools that match the baseline. They can be had even while the edit does not compile. */
export async function withBaseline(manifest: Manifest, context: BuildContext): Promise<Manifest> {
  const builder = builderOf(manifest);
  const mayHaveMoved =
    manifest.isBaselineBehind || !manifest.baselineTools || builder.isStale(manifest, context.directory);
  if (!builder.rebuildBaseline || !mayHaveMoved || !isWritable(context.directory)) return manifest;
  return changeToolchain(context, async (current = manifest) => ({
    ...(await builder.rebuildBaseline!(current, context)),
    isBaselineBehind: undefined,
  }));
}

/** Instruments more libraries, and leaves the baseline where it is. */
export function addLibraries(manifest: Manifest, libraries: readonly string[], context: BuildContext) {
  return changeToolchain(context, (current = manifest) =>
    builderOf(current).rebuild({ ...current, libraries: [...current.libraries, ...libraries] }, context),
  );
}

/** The checkout's own version of tools that need no coverage. Those that its build lacks are built in the cache. */
export async function helpersOf(
  manifest: Manifest,
  names: readonly string[],
  context: BuildContext,
  mostFiles?: number,
) {
  const builder = builderOf(manifest);
  let found: Helpers = { tools: {}, lacking: {} };
  if (!builder.helpers || !manifest.buildDirectory || !isWritable(context.directory)) return found;
  await changeToolchain(context, async (current = manifest) => {
    found = await builder.helpers!(current, { names, mostFiles }, context);
    return current;
  });
  return found;
}

/** Making a cache read-only touches every file in it. So its tools are up to date as long as no text has changed. */
async function withoutWriting(manifest: Manifest, context: BuildContext): Promise<Manifest> {
  const [damaged] = [...damagedFiles(manifest), ...filesOf(manifest.tools).filter((path) => !existsSync(path))];
  const isOlder = hasOtherProbes(manifest);
  if (!damaged && !isOlder && manifest.buildId === manifest.baselineBuildId) {
    const { changedFiles = [], mergeBase } = (await builderOf(manifest).edits?.(manifest, context)) ?? {};
    if (!changedFiles.length && (!mergeBase || mergeBase.commit === manifest.commit)) return manifest;
  }
  throw errorOf('cache-is-read-only', { toolchain: manifest.id, cache: cacheDirectory(), damaged, isOlder });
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

  if (['ENOSPC', 'EDQUOT'].includes(code) || /No space left on device|Disk quota exceeded/.test(messageOf(error))) {
    return errorOf('cache-disk-full', { cache: cacheDirectory() });
  }
  return ['EACCES', 'EROFS', 'ENOTDIR', 'EEXIST'].includes(code)
    ? errorOf('cache-unusable', { cause: messageOf(error) })
    : error;
}
