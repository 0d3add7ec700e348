// Merges the results of a batch's shards.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { errorOf } from '../../base/diagnostics/errors';
import { batchStatuses, type BatchSummary } from '../../base/protocol/results';
import { ResultsFolder, summarise, type ShardState, type StoredResult } from './results';

/** Summarises the results of several shards as one batch, and copies them into `outputDirectory` if given. */
export async function mergeResults(directories: readonly string[], outputDirectory?: string): Promise<BatchSummary> {
  const byPath = new Map<string, StoredResult>();
  const shards: ShardState[] = [];
  const warnings: string[] = [];
  for (const directory of new Set(directories.map((path) => resolve(path)))) {
    const folder = new ResultsFolder(directory);
    const ownShards = folder.readShards();
    const results = folder.readAll();
    if (ownShards.length + results.length === 0) throw errorOf('merge-empty', { directory });
    shards.push(...ownShards);
    const damaged = results.filter((result) => !result).length;
    if (damaged > 0) warnings.push(`${damaged} damaged in ${directory}: run that batch again to redo them.`);
    for (const result of results.filter((result) => result !== undefined)) {
      const other = byPath.get(result.path)?.result;
      if (other && other.key !== result.key) {
        warnings.push(`${result.path} has results from different contents or options. Only one is shown.`);
      }
      if (!other || batchStatuses.indexOf(result.status) < batchStatuses.indexOf(other.status))
        byPath.set(result.path, { result, folder });
    }
  }

  let stored = [...byPath.values()];
  if (outputDirectory) stored = await copyInto(new ResultsFolder(resolve(outputDirectory)), stored, shards);
  return summarise(stored, [...unfinishedShards(shards), ...warnings]);
}

async function copyInto(target: ResultsFolder, stored: StoredResult[], shards: ShardState[]): Promise<StoredResult[]> {
  for (const { result, folder } of stored) {
    const report = result.status === 'isolated' ? await readFile(folder.reportPath(result.path), 'utf8') : undefined;
    await target.write(result, report);
  }
  // A finished copy of a shard is written last, and so wins.
  for (const shard of shards.toSorted((a, b) => Number(a.finished) - Number(b.finished)))
    await target.writeShard(shard);
  return stored.map(({ result }) => ({ result, folder: target }));
}

/** One finished way of splitting the batch is enough, as a stopped one may have been resumed with another. */
function unfinishedShards(shards: ShardState[]): string[] {
  const finished = new Set(shards.filter((shard) => shard.finished).map(({ index, count }) => `${index}/${count}`));
  const namesOf = (count: number) => Array.from({ length: count }, (_, at) => `${at + 1}/${count}`);
  const splits = [...new Set(shards.map(({ count }) => count))].map(namesOf);
  const [missing] = splits.map((names) => names.filter((it) => !finished.has(it))).sort((a, b) => a.length - b.length);
  if (!missing?.length) return [];
  const names = `${missing.slice(0, 20).join(', ')}${missing.length > 20 ? ', …' : ''}`;
  return [`Missing or unfinished shards: ${names}. Run them, and merge again.`];
}
