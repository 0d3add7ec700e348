// Stores a batch's results on disk.
import { readdir, readFile } from 'node:fs/promises';
import { join } from 'node:path';
import * as z from 'zod';
import { parseReport } from '../../base/protocol/report';
import { batchStatuses } from '../../base/protocol/results';
import { sha256, writeAtomically } from '../../base/storage/cache';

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
  async read(path: string): Promise<BatchResult | undefined> {
    return this.readResultFile(fileNameFor(path));
  }

  /** An entry is undefined where a file is damaged. */
  async readAll(): Promise<(BatchResult | undefined)[]> {
    const results = [];
    for (const name of await this.list('results')) results.push(await this.readResultFile(name));
    return results;
  }

  /** The result goes last: once it is there, so is its report. */
  async write(result: BatchResult, reportText?: string): Promise<void> {
    if (reportText !== undefined) await writeAtomically(this.reportPath(result.path), reportText);
    await writeAtomically(join(this.directory, 'results', fileNameFor(result.path)), JSON.stringify(result));
  }

  async readShards(): Promise<ShardState[]> {
    const shards = [];
    for (const name of await this.list('shards'))
      shards.push(await readJson(join(this.directory, 'shards', name), shardSchema));
    return shards.filter((shard) => shard !== undefined);
  }

  writeShard(shard: ShardState): Promise<void> {
    const name = `${shard.index}-of-${shard.count}.json`;
    return writeAtomically(join(this.directory, 'shards', name), JSON.stringify(shard));
  }

  private async readResultFile(name: string): Promise<BatchResult | undefined> {
    const result = await readJson(join(this.directory, 'results', name), resultSchema);
    if (result?.status !== 'isolated') return result;
    const report = await readFile(this.reportPath(result.path), 'utf8')
      .then(parseReport)
      .catch(() => undefined);
    return report && result;
  }

  private async list(folder: string): Promise<string[]> {
    const names = await readdir(join(this.directory, folder)).catch(() => []);
    return names.filter((name) => name.endsWith('.json')).sort();
  }
}

function fileNameFor(path: string): string {
  const readable = path.replace(/[^\w.-]+/g, '_').slice(-80);
  return `${readable.replace(/^[.-]+/, '')}-${sha256(path).slice(0, 12)}.json`;
}

function readJson<T>(path: string, schema: z.ZodType<T>): Promise<T | undefined> {
  return readFile(path, 'utf8')
    .then((text) => schema.parse(JSON.parse(text)))
    .catch(() => undefined);
}
