// Records the sources from before the edit, and finds how the present ones differ.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Runner } from '../../base/process/runner';
import type { MergeBase } from '../../base/protocol/fixes';
import { omitBy } from 'lodash-es';
import { readJson, sha256, writeJson } from '../../base/storage/cache';
import type { BuildContext, Edits } from '../builder';
import { Digests } from './digests';
import { mergeBaseOf, textsAt } from './upstream';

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

function savedCopy(directory: string, hash: string): Buffer | undefined {
  const copy = copyOf(directory, hash);
  return existsSync(copy) ? gunzipSync(readFileSync(copy)) : undefined;
}

/** The text with this hash, if the toolchain was prepared or last built with it. */
export const baselineText = (directory: string, hash: string) => savedCopy(directory, hash)?.toString();

/**
 * Keeps a compressed copy of the present sources, as a patch needs their old text and not every tree is under git.
 * Older copies stay only for the snapshots in `earlier`.
 */
export async function saveCopies(
  root: string,
  now: Snapshot,
  earlier: Snapshot[],
  { directory, runner }: BuildContext,
) {
  const copies = join(directory, 'baseline');
  mkdirSync(copies, { recursive: true });
  const kept = new Set(readdirSync(copies));
  for (const [file, hash] of Object.entries(now)) {
    if (kept.has(hash) || !existsSync(join(root, file))) continue;
    writeFileSync(copyOf(directory, 'partial'), gzipSync(readFileSync(join(root, file)), { level: 1 }));
    renameSync(copyOf(directory, 'partial'), copyOf(directory, hash));
    await yieldToEvents();
    runner.throwIfCancelled();
  }
  const needed = new Set([now, ...earlier].flatMap((snapshot) => Object.values(snapshot)));
  for (const hash of kept) if (!needed.has(hash)) rmSync(copyOf(directory, hash), { force: true });
}

export async function saveBaseline(root: string, snapshot: Snapshot, context: BuildContext) {
  await saveCopies(root, snapshot, [readBaseline(context.directory) ?? {}], context);
  await writeJson(baselineFile(context.directory), snapshot);
}

export const digestsOf = ({ directory }: BuildContext) => new Digests(join(directory, 'digests.json'));

/** From now on, edits are told from these files as they are. */
export async function markBaseline(root: string, files: readonly string[], context: BuildContext): Promise<void> {
  const digests = digestsOf(context);
  await saveBaseline(root, takeSnapshot(root, files, digests), context);
  await digests.save();
}

/** The sources without the user's edit. */
export interface Baseline {
  sources: Snapshot;
  /** By edited file. A file that the edit adds has no text. */
  texts: Map<string, Buffer | undefined>;
  /** Absent where they are the sources of the last `prepare`. */
  mergeBase?: MergeBase;
}

export function preparedBaseline(now: Snapshot, directory: string): Baseline {
  const sources = readBaseline(directory) ?? now;
  const textOf = (hash?: string) => (hash ? savedCopy(directory, hash) : undefined);
  return { sources, texts: new Map(differences(sources, now).map((file) => [file, textOf(sources[file])])) };
}

/** Undefined where there is no upstream branch. `isSource` tells whether a file that has gone was among the sources. */
export async function upstreamBaseline(
  root: string,
  now: Snapshot,
  isSource: (file: string) => boolean,
  runner: Runner,
): Promise<Baseline | undefined> {
  const mergeBase = await mergeBaseOf(root, runner);
  if (!mergeBase) return undefined;
  const texts = await textsAt(mergeBase.commit, { root, files: Object.keys(now), isSource }, runner);
  const hashes = [...texts].flatMap(([file, text]) => (text ? [[file, sha256(text)]] : []));
  const sources: Snapshot = { ...omitBy(now, (_, file) => texts.has(file)), ...Object.fromEntries(hashes) };
  return { sources, texts: new Map(differences(sources, now).map((file) => [file, texts.get(file)])), mergeBase };
}

export async function editsOf(root: string, now: Snapshot, baseline: Baseline, runner: Runner): Promise<Edits> {
  const { sources, texts, mergeBase } = baseline;
  const patches = await runner.map([...texts], async ([file, text]) => {
    const labels = [sources[file] ? `a/${file}` : '/dev/null', now[file] ? `b/${file}` : '/dev/null'];
    const { stdout } = await runner.run({
      file: 'diff',
      args: ['-up', ...labels.flatMap((label) => ['--label', label]), '-', now[file] ? join(root, file) : '/dev/null'],
      input: text ?? '',
    });
    return stdout.toString();
  });
  return { changedFiles: [...texts.keys()], patch: patches.join(''), ...(mergeBase && { mergeBase }) };
}

export function editsSincePrepare(root: string, files: string[], context: BuildContext): Promise<Edits> {
  const now = takeSnapshot(root, files, digestsOf(context));
  return editsOf(root, now, preparedBaseline(now, context.directory), context.runner);
}
