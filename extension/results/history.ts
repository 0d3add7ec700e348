// Stores earlier runs on disk.
import { randomUUID } from 'node:crypto';
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isEqual, pick } from 'lodash-es';
import { fixResult, regressionTest } from '../../server/base/protocol/fixes';
import * as z from 'zod';
import type { IsolateRequest } from '../../server/base/protocol/operations';
import { parseSavedReport, type Report } from '../../server/base/protocol/report';
import { commandLine } from '../../server/base/text/report-text';
import { migrateRun } from './migration';
import { verdict } from './wording';

const entrySchema = z.object({
  name: z.string(),
  createdAt: z.string(),
  verdict: z.string(),
  command: z.string(),
  failure: z.string(),
});
export type HistoryEntry = z.infer<typeof entrySchema> & { id: string };

const checkSchema = z.object({
  result: fixResult,
  test: regressionTest.optional(),
  /** The compiler's source has changed since. */
  isOutdated: z.boolean().optional(),
});
/** The latest check of a fix for a run's bug. */
export type FixCheck = z.infer<typeof checkSchema>;

export interface SavedRun {
  id: string;
  report: Report;
  request?: IsolateRequest;
  check?: FixCheck;
}

const runName = /^\d{13}-\w{8}$/;
const sha256Hex = /^[0-9a-f]{64}$/;
const abandonedAfterMilliseconds = 60 * 60_000;

/** Sorts by age, and is unique across windows. */
export function newRunId(): string {
  return `${Date.now()}-${randomUUID().slice(0, 8)}`;
}

/** A folder for each run, which appears whole or not at all. There is no index for a kill or a full disk to damage. */
export class History {
  constructor(private readonly directory: string) {}

  async save({ id, report, request }: SavedRun, keep: number): Promise<void> {
    const entry: z.infer<typeof entrySchema> = {
      name: report.reproducer.name,
      createdAt: report.createdAt,
      verdict: verdict(report),
      command: commandLine(report.command),
      failure: report.failure.summary,
    };
    const partial = join(this.directory, `${id}.partial`);
    try {
      await mkdir(partial, { recursive: true });
      await writeFile(join(partial, 'report.json'), JSON.stringify(report));
      await writeFile(join(partial, 'entry.json'), JSON.stringify(entry));
      if (request) await writeFile(join(partial, 'request.json'), JSON.stringify(request));
      await rename(partial, join(this.directory, id));
    } finally {
      await rm(partial, { recursive: true, force: true });
    }
    await this.prune(keep);
  }

  /** Keeps what a run has gained. */
  async update(id: string, { report, check }: Partial<SavedRun>): Promise<void> {
    if (report) await this.write(id, 'report.json', JSON.stringify(report));
    if (check) await this.write(id, 'check.json', JSON.stringify(check));
  }

  /** The run that already has this report, which may have been reduced since. */
  async withReport(report: Report): Promise<SavedRun | undefined> {
    for (const { id, createdAt } of await this.list()) {
      const run = createdAt === report.createdAt ? await this.load(id).catch(() => undefined) : undefined;
      if (run && isEqual(run.report, { ...pick(run.report, 'reduction'), ...report })) return run;
    }
    return undefined;
  }

  /** Keeps a source file as a run measured it. False if that cannot be done, as when the run is not saved yet. */
  async keepSource(id: string, hash: string, text: string): Promise<boolean> {
    if (!sha256Hex.test(hash)) return false;
    return this.write(id, `${hash}.source`, text).then(
      () => true,
      () => false,
    );
  }

  async source(id: string, hash: string): Promise<string | undefined> {
    if (!sha256Hex.test(hash)) return undefined;
    return readFile(join(this.directory, id, `${hash}.source`), 'utf8').catch(() => undefined);
  }

  /** Newest first. */
  async list(): Promise<HistoryEntry[]> {
    const entries = (await this.ids()).map(async (id) => {
      const entry = entrySchema.safeParse(await this.readJson(id, 'entry.json')).data;
      return entry ? [{ ...entry, id }] : [];
    });
    return (await Promise.all(entries)).flat();
  }

  /** Undefined once the run has been removed, perhaps by another window. */
  async load(id: string): Promise<SavedRun | undefined> {
    if (!runName.test(id)) return undefined;
    const text = await readFile(join(this.directory, id, 'report.json'), 'utf8').catch(() => undefined);
    if (text === undefined) return undefined;
    const request = (await this.readJson(id, 'request.json')) as IsolateRequest | undefined;
    const check = checkSchema.safeParse(await this.readJson(id, 'check.json')).data;
    return { id, report: await migrateRun(parseSavedReport(text), request), request, check };
  }

  async remove(id: string): Promise<void> {
    if (runName.test(id)) await rm(join(this.directory, id), { recursive: true, force: true });
  }

  /** Keeps the newest runs, and sweeps up after saves that were killed. */
  async prune(keep: number): Promise<void> {
    for (const id of (await this.ids()).slice(keep)) await this.remove(id);
    for (const name of (await this.names()).filter((name) => name.endsWith('.partial'))) {
      const path = join(this.directory, name);
      const written = (await stat(path).catch(() => undefined))?.mtimeMs ?? Date.now();
      if (Date.now() - written > abandonedAfterMilliseconds) await rm(path, { recursive: true, force: true });
    }
  }

  private async write(id: string, name: string, text: string): Promise<void> {
    const path = join(this.directory, id, name);
    const partial = `${path}.${randomUUID()}.partial`;
    await writeFile(partial, text);
    await rename(partial, path);
  }

  private names(): Promise<string[]> {
    return readdir(this.directory).catch(() => []);
  }

  private async ids(): Promise<string[]> {
    const ids = (await this.names()).filter((name) => runName.test(name));
    return ids.sort().reverse();
  }

  private readJson(id: string, name: string): Promise<unknown> {
    return readFile(join(this.directory, id, name), 'utf8')
      .then((text): unknown => JSON.parse(text))
      .catch(() => undefined);
  }
}
