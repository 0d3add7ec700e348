// Records the sources as they were prepared, and finds the edits since.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { readJson, writeJson } from '../../base/storage/cache';
import type { BuildContext, Edits } from '../builder';
import { Digests } from './digests';

/** Content hashes by path under the source root. */
export type Snapshot = Record<string, string>;

export function takeSnapshot(root: string, files: readonly string[], digests: Digests): Snapshot {
  return Object.fromEntries(files.map((file) => [file, digests.of(join(root, file))]));
}

/** Files that were edited, added or removed. */
export function differences(before: Snapshot, after: Snapshot): string[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])]
    .filter((file) => before[file] !== after[file])
    .sort();
}

const baselineFile = (directory: string) => join(directory, 'baseline.json');
const copyOf = (directory: string, hash: string) => join(directory, 'baseline', hash);

export const readBaseline = (directory: string) => readJson<Snapshot>(baselineFile(directory));

/** The text that had this hash when the toolchain was prepared. */
export function baselineText(directory: string, hash: string): string | undefined {
  const copy = copyOf(directory, hash);
  return existsSync(copy) ? gunzipSync(readFileSync(copy)).toString() : undefined;
}

/** Keeps a compressed copy of the sources, as a patch needs their old text and not every tree is under git. */
export async function saveBaseline(root: string, snapshot: Snapshot, { directory, runner }: BuildContext) {
  const copies = join(directory, 'baseline');
  mkdirSync(copies, { recursive: true });
  const kept = new Set(readdirSync(copies));
  for (const [file, hash] of Object.entries(snapshot)) {
    if (kept.has(hash) || !existsSync(join(root, file))) continue;
    writeFileSync(copyOf(directory, 'partial'), gzipSync(readFileSync(join(root, file)), { level: 1 }));
    renameSync(copyOf(directory, 'partial'), copyOf(directory, hash));
    await yieldToEvents();
    runner.throwIfCancelled();
  }
  await writeJson(baselineFile(directory), snapshot);
  const needed = new Set(Object.values(snapshot));
  for (const hash of kept) if (!needed.has(hash)) rmSync(copyOf(directory, hash), { force: true });
}

export const digestsOf = ({ directory }: BuildContext) => new Digests(join(directory, 'digests.json'));

/** From now on, edits are told from these files as they are. */
export async function markBaseline(root: string, files: readonly string[], context: BuildContext): Promise<void> {
  const digests = digestsOf(context);
  await saveBaseline(root, takeSnapshot(root, files, digests), context);
  await digests.save();
}

export async function editsSinceBaseline(root: string, files: string[], context: BuildContext): Promise<Edits> {
  const now = takeSnapshot(root, files, digestsOf(context));
  const before = readBaseline(context.directory) ?? now;
  const changedFiles = differences(before, now);
  const patches = await context.runner.map(changedFiles, async (file) => {
    const copy = before[file] && copyOf(context.directory, before[file]);
    const labels = [copy ? `a/${file}` : '/dev/null', now[file] ? `b/${file}` : '/dev/null'];
    const { stdout } = await context.runner.run({
      file: 'diff',
      args: ['-up', ...labels.flatMap((label) => ['--label', label]), '-', now[file] ? join(root, file) : '/dev/null'],
      input: copy && existsSync(copy) ? gunzipSync(readFileSync(copy)) : '',
    });
    return stdout.toString();
  });
  return { changedFiles, patch: patches.join('') };
}
