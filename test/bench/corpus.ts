import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { IsolateRequest } from '../../server/protocol/operations';
import { withScratch } from '../../server/storage/scratch';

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
  fix: Fix;
}

/** Every folder with a `case.json`, at any depth. A case's set is the folder above its own. */
export function readCorpus(directory: string): Case[] {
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
