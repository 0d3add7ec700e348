import { setMaxListeners } from 'node:events';
import { mkdir, readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { Runner } from '../process/runner';
import { FaultlineError, messageOf } from '../protocol/errors';
import type { Host } from '../protocol/operations';
import { cacheDirectory } from '../storage/cache';
import type { BuildContext, Builder, Manifest } from './builder';
import { builders } from './builders';
import { withLock } from './lock';
import { readManifest, toolchainDirectory, writeManifest } from './store';

export function contextOf(id: string, host: Host, jobs?: number): BuildContext {
  // Each running process listens for cancellation.
  setMaxListeners(0, host.signal);
  return { id, directory: toolchainDirectory(id), host, runner: new Runner(host.signal, jobs) };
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
      const next = await work(current);
      if (next === current) return next;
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
  if (!builder.isStale(manifest, context.directory)) return manifest;
  return changeToolchain(context, async (current) => {
    if (!current) throw new FaultlineError('setup', `${manifest.id} was removed. Run faultline prepare.`, 'prepare');
    return builder.isStale(current, context.directory) ? builder.rebuild(current, context) : current;
  });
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
