// Brings a run that an earlier release kept in the history up to date.
import { readFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { diagnostic, wordsOf } from '../../server/base/diagnostics';
import { migrateReport } from '../../server/base/protocol/migration';
import type { IsolateRequest } from '../../server/base/protocol/operations';
import type { Report, SavedReport } from '../../server/base/protocol/report';

/** The first release stored no case. How it judged a run, and where the headers were, is in the run's request. */
export async function migrateRun(saved: SavedReport, request: IsolateRequest | undefined): Promise<Report> {
  if (saved.case || !request) return migrateReport(saved);
  const { source, reference, testScript, aliveArgs, runner, programArgs } = request;
  const notes = [...saved.notes];
  const read = async (path: string | undefined) => {
    const base64 = path && (await readFile(path, 'base64').catch(() => undefined));
    if (path && base64 === undefined) notes.push(wordsOf(diagnostic('judging-file-lost', { path })));
    return base64 === undefined ? undefined : { base64 };
  };
  const files = { expectedStdout: await read(request.expectStdoutFile), stdin: await read(request.stdinFile) };
  const folder = 'path' in source && { directory: dirname(source.path), readable: [dirname(source.path)] };
  const judging = { reference, testScript, aliveArgs, runner, programArgs };
  return migrateReport({ ...saved, notes, case: { ...judging, ...files, ...folder } });
}
