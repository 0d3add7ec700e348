// Reads a command's inputs, and checks and writes its outputs.
import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { errorOf, messageOf } from '../../base/diagnostics/errors';
import type { IsolateRequest, ReproducerSource } from '../../base/protocol/operations';
import { writeAtomically } from '../../base/storage/cache';
import { readCandidates } from '../../input';
import { decode, decodeText, isBitcode, readInputFile } from '../../input/decode';
import { limits } from '../../input/limits';
import { toRequest, type IsolateOptions } from './options';

const standardInput = 'standard input';

/** The text of a file, or of standard input for `-`. */
export async function readText(file: string, limitBytes: number): Promise<string> {
  if (file !== '-') return decodeText(await readInputFile(file, limitBytes), file);
  return (await readStandardInput(limitBytes)).text;
}

async function readStandardInput(limitBytes: number) {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of process.stdin as AsyncIterable<Buffer>) {
    if ((size += chunk.length) > limitBytes)
      throw errorOf('input-too-large', { name: standardInput, limit: limitBytes });
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (isBitcode(bytes)) throw errorOf('bitcode-piped-in');
  return decode(bytes, standardInput);
}

/** The request for a FILE argument. A bad `--output` is refused now, before any work is done. */
export async function requestFor(
  file: string,
  options: IsolateOptions,
  flags: string[],
  otherSources: string[] = [],
): Promise<IsolateRequest & { source: ReproducerSource }> {
  const source = file === '-' ? { ...(await readStandardInput(limits.inputBytes)), name: 'stdin' } : { path: file };
  const request = { ...toRequest(options, flags), source, otherSources };
  const { output } = options;
  checkOutput(output, inputsOf(options, file, ...otherSources));
  if (output && existsSync(output)) {
    // A script or a log may lead to a source in its folder.
    const sources = (await readCandidates(request).catch(() => [])).map(({ path }) => path);
    checkOutput(output, sources);
  }
  return request;
}

/** All the files that a command reads. */
export function inputsOf({ test, expectStdout, stdin }: IsolateOptions, ...sources: (string | undefined)[]) {
  return [...sources, test, expectStdout, stdin];
}

export function checkOutput(output: string | undefined, inputs: (string | undefined)[], option = 'output'): void {
  if (output === undefined) return;
  const named = { path: output, option };
  const status = (path: string | undefined) => (path && existsSync(path) ? statSync(path) : undefined);
  const target = status(output);
  if (target?.isDirectory() || output === '' || output.endsWith('/')) throw errorOf('output-is-folder', named);
  if (target && inputs.map(status).some((input) => input?.ino === target.ino && input.dev === target.dev)) {
    throw errorOf('output-is-input', named);
  }
  let existing = resolve(output);
  while (!existsSync(existing)) existing = dirname(existing);
  if (!target && !statSync(existing).isDirectory()) throw errorOf('output-under-file', { ...named, parent: existing });
  try {
    accessSync(existing, constants.W_OK);
  } catch {
    throw errorOf('output-read-only', { ...named, parent: existing });
  }
}

export async function writeOutput(output: string, text: string): Promise<void> {
  try {
    // Renaming over a link or a device would replace it.
    if (!existsSync(output)) await writeAtomically(output, text);
    else if (statSync(output).isFile()) await writeAtomically(realpathSync(output), text);
    else await writeFile(output, text);
  } catch (error) {
    throw errorOf('output-not-written', { path: output, cause: messageOf(error) });
  }
}
