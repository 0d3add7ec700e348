// Isolates every reproducer in a folder, resuming from stored results.
import { readFile, realpath } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { pick } from 'lodash-es';
import { Cancelled, errorOf, FaultlineError, messageOf } from '../../base/diagnostics/errors';
import type { BatchRequest, BatchSummary, Host, IsolateRequest } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { cacheDirectory, sha256 } from '../../base/storage/cache';
import { guiltyPasses } from '../../base/text/report-text';
import { readJudging } from '../../input/case/judging';
import { readInputFile } from '../../input/decode';
import { findReproducers, isInShard } from './discover';
import { ResultsFolder, summarise, type BatchResult, type StoredResult } from './results';

export type Isolate = (request: IsolateRequest, host: Host) => Promise<Report>;

/** Isolates each reproducer that has no result yet. One at a time, as each already uses every core. */
export async function runBatch(request: BatchRequest, host: Host, isolate: Isolate): Promise<BatchSummary> {
  const { directory, shard = { index: 1, count: 1 } } = request;
  await readJudging(request.options);
  const folder = new ResultsFolder(await resultsDirectoryFor(request));
  const all = await findReproducers(directory, folder.directory);
  if (all.length === 0) throw errorOf('batch-empty', { directory });
  const paths = all.filter((path) => isInShard(path, shard));
  const optionsKey = await keyOfOptions(request.options, host);
  const stored: StoredResult[] = [];
  await folder.writeShard({ ...shard, finished: false });

  for (const [done, path] of paths.entries()) {
    if (host.signal.aborted) throw new Cancelled();
    const source = { path: join(directory, path) };
    // A file that cannot be read gets its message from `isolate`.
    const content = await readInputFile(source.path).catch(() => Buffer.of());
    const identity = { path, key: sha256(optionsKey + sha256(content)), bytes: content.length };
    let result = folder.read(path);
    if (result?.key !== identity.key || result.status === 'error' || (request.retry && result.status !== 'isolated')) {
      const show = (detail: string) =>
        host.progress({ stage: `Reproducer ${done + 1} of ${paths.length}`, detail, fraction: done / paths.length });
      show(path);
      const progress: Host['progress'] = ({ stage }) => show(`${path}: ${stage}`);
      const quiet: Host = { ...host, partialReport: undefined, confirm: undefined, progress };
      const { report, ...outcome } = await attempt(() => isolate({ ...request.options, source }, quiet), host.signal);
      result = { ...identity, ...outcome };
      await folder.write(result, report && JSON.stringify(report));
    }
    stored.push({ result, folder });
  }
  await folder.writeShard({ ...shard, finished: true });
  return summarise(stored);
}

async function resultsDirectoryFor({ directory, resultsDirectory }: BatchRequest): Promise<string> {
  const canonical = (path: string) => realpath(path).catch(() => resolve(path));
  const inputs = await canonical(directory);
  if (!resultsDirectory) return join(cacheDirectory(), 'batches', sha256(inputs).slice(0, 16));
  if ((await canonical(resultsDirectory)) !== inputs) return resolve(resultsDirectory);
  throw errorOf('batch-results-among-inputs', { directory: resultsDirectory });
}

/** Covers what can change a result, the contents of the oracle's files included. */
async function keyOfOptions(options: BatchRequest['options'], { noSandbox }: Host): Promise<string> {
  const files = [options.testScript, options.expectStdoutFile, options.stdinFile];
  const hashes = await Promise.all(files.map((file) => file && readFile(file).then(sha256, () => '')));
  const entries = Object.entries(options).filter(([name, value]) => name !== 'jobs' && value !== undefined);
  return JSON.stringify([entries.sort(), hashes, ...(noSandbox ? ['no sandbox'] : [])]);
}

type Attempt = Pick<BatchResult, 'status' | 'message' | 'cause'> & { report?: Report };

async function attempt(isolate: () => Promise<Report>, signal: AbortSignal): Promise<Attempt> {
  try {
    const report = await isolate();
    const { kind, signature, summary } = report.failure;
    const top = report.functions[0];
    const cause = { kind, signature, guilty: guiltyPasses(report), function: top && pick(top, 'name', 'path') };
    return { status: 'isolated', message: summary, cause, report };
  } catch (error) {
    if (signal.aborted || error instanceof Cancelled) throw new Cancelled();
    const status = error instanceof FaultlineError && error.kind !== 'setup' ? error.kind : 'error';
    return { status, message: messageOf(error) };
  }
}
