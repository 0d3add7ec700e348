// Stores a batch's results on disk, and groups them by likely cause.
import { join } from 'node:path';
import * as z from 'zod';
import { parseReport } from '../../base/protocol/report';
import { batchStatuses, type BatchGroup, type BatchSummary } from '../../base/protocol/results';
import { readJson, sha256, writeAtomically } from '../../base/storage/cache';
import { attempt, pathsIn, readQuietly } from '../../base/storage/files';

const resultSchema = z.object({
  /** Relative to the folder of reproducers. */
  path: z.string(),
  /** A hash of the reproducer and the options. A result is reused while it holds. */
  key: z.string(),
  bytes: z.number(),
  status: z.enum(batchStatuses),
  /** The failure's summary, or why there is no report. */
  message: z.string(),
  cause: z
    .object({
      kind: z.string(),
      signature: z.string(),
      guilty: z.array(z.string()),
      function: z.object({ name: z.string(), path: z.string() }).optional(),
    })
    .optional(),
});
const shardSchema = z.object({
  index: z.int().positive(),
  count: z.int().positive().max(100_000),
  finished: z.boolean(),
});

export type BatchResult = z.infer<typeof resultSchema>;
export type ShardState = z.infer<typeof shardSchema>;

/** One small file for each reproducer, so that a kill loses at most one, and shards can share a folder. */
export class ResultsFolder {
  constructor(readonly directory: string) {}

  reportPath(path: string): string {
    return join(this.directory, 'reports', fileNameFor(path));
  }

  /** Undefined when the result or its report is missing or damaged. */
  read(path: string): BatchResult | undefined {
    return this.readResultFile(join(this.directory, 'results', fileNameFor(path)));
  }

  /** An entry is undefined where a file is damaged. */
  readAll(): (BatchResult | undefined)[] {
    return this.list('results').map((file) => this.readResultFile(file));
  }

  /** The result goes last: once it is there, so is its report. */
  async write(result: BatchResult, reportText?: string): Promise<void> {
    if (reportText !== undefined) await writeAtomically(this.reportPath(result.path), reportText);
    await writeAtomically(join(this.directory, 'results', fileNameFor(result.path)), JSON.stringify(result));
  }

  readShards(): ShardState[] {
    return this.list('shards').flatMap((file) => shardSchema.safeParse(readJson(file)).data ?? []);
  }

  writeShard(shard: ShardState): Promise<void> {
    const name = `${shard.index}-of-${shard.count}.json`;
    return writeAtomically(join(this.directory, 'shards', name), JSON.stringify(shard));
  }

  private readResultFile(file: string): BatchResult | undefined {
    const result = resultSchema.safeParse(readJson(file)).data;
    if (result?.status !== 'isolated') return result;
    return attempt(() => parseReport(readQuietly(this.reportPath(result.path)))) && result;
  }

  private list(folder: string): string[] {
    return pathsIn(join(this.directory, folder), /\.json$/).sort();
  }
}

function fileNameFor(path: string): string {
  const readable = path.replace(/[^\w.-]+/g, '_').slice(-80);
  return `${readable.replace(/^[.-]+/, '')}-${sha256(path).slice(0, 12)}.json`;
}

export interface StoredResult {
  result: BatchResult;
  folder: ResultsFolder;
}

/** The same summary whatever the order of the results, and so however they were sharded. */
export function summarise(stored: readonly StoredResult[], warnings: string[] = []): BatchSummary {
  const counts = Object.fromEntries(batchStatuses.map((status) => [status, 0])) as BatchSummary['counts'];
  const groups = new Map<string, BatchGroup>();
  const notIsolated: BatchSummary['notIsolated'] = [];
  const sorted = stored.toSorted(({ result: a }, { result: b }) => a.bytes - b.bytes || (a.path < b.path ? -1 : 1));
  for (const { result, folder } of sorted) {
    const { path, bytes, status, message, cause } = result;
    counts[status]++;
    if (!cause) {
      notIsolated.push({ path, status, message });
      continue;
    }
    // A stock compiler ranks no functions, and then the guilty passes are the best sign of the cause.
    const key = JSON.stringify([cause.kind, cause.signature, cause.function ?? cause.guilty]);
    const { kind, guilty } = cause;
    if (!groups.has(key))
      groups.set(key, { kind, summary: message, guilty, function: cause.function, reproducers: [] });
    groups.get(key)!.reproducers.push({ path, bytes, report: folder.reportPath(path) });
  }
  const bySize = [...groups.values()].sort((a, b) => b.reproducers.length - a.reproducers.length);
  return { counts, groups: bySize, notIsolated, warnings };
}
