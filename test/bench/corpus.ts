import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { ErrorKind } from '../../server/base/diagnostics/errors';
import type { IsolateRequest, ToolchainInfo } from '../../server/base/protocol/operations';
import { withScratch } from '../../server/base/storage/scratch';
import { fixOfEntry } from './apr-entry';

export interface Fix {
  files: string[];
  functions: Record<string, string[]>;
  lines: Record<string, number[]>;
}

export interface Case {
  set: string;
  id: string;
  /** All that the product is told. */
  request: IsolateRequest;
  expectedStdout?: string;
  /** For a bug that the measured release may not have: the errors that mean that it does not show. */
  absentOn?: ErrorKind[];
  fix: Fix;
}

/** The folders with a `case.json` at any depth, and the APR entries in the folder itself, which suit one release. */
export function readCorpus(directory: string, toolchain?: Pick<ToolchainInfo, 'id' | 'sourceRoot'>): Case[] {
  const cases = [...readCases(directory), ...readEntries(directory, toolchain?.sourceRoot)];
  return cases.map((bug) => ({ ...bug, request: { ...bug.request, toolchain: toolchain?.id } }));
}

function readEntries(directory: string, sourceRoot: string | undefined): Case[] {
  const names = readdirSync(directory).filter((name) => /^\d+\.json$/.test(name));
  return names.sort().map((name) => {
    const path = resolve(directory, name);
    const entry = JSON.parse(readFileSync(path, 'utf8'));
    const fix = fixOfEntry(entry, sourceRoot);
    return {
      set: basename(dirname(path)),
      id: basename(name, '.json'),
      request: { source: { path } },
      // Wrong code that cannot be judged may well be there, and counts as a miss.
      absentOn: entry.bug_type === 'miscompilation' ? ['not-reproduced'] : ['not-reproduced', 'cannot-judge'],
      fix,
    };
  });
}

/** A case's set is the folder above its own. */
function readCases(directory: string): Case[] {
  const files = readdirSync(directory, { recursive: true, encoding: 'utf8' }).filter(
    (it) => basename(it) === 'case.json',
  );
  return files.sort().map((file) => {
    const folder = dirname(resolve(directory, file));
    const json = JSON.parse(readFileSync(join(folder, 'case.json'), 'utf8'));
    const request = {
      source: { path: join(folder, json.file) },
      compiler: json.compiler,
      args: json.args,
      reference: json.reference_args,
      aliveArgs: json.alive_args,
    };
    const fix = { files: [], functions: {}, lines: {}, ...json.fix };
    return { set: basename(dirname(folder)), id: basename(folder), request, expectedStdout: json.expected_stdout, fix };
  });
}

export const quietHost = { signal: new AbortController().signal, progress() {}, log() {} };

export function withRequest<T>(
  { request, expectedStdout }: Case,
  work: (request: IsolateRequest) => Promise<T>,
): Promise<T> {
  return withScratch((scratch) => {
    const expectStdoutFile = expectedStdout === undefined ? undefined : scratch.store(expectedStdout, '.txt');
    return work({ ...request, expectStdoutFile });
  });
}
