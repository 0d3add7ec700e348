import { accessSync, constants, existsSync, realpathSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { errorOf, FaultlineError, messageOf } from '../../base/diagnostics/errors';
import type { IsolateRequest, ReproducerSource } from '../../base/protocol/operations';
import { readCandidates } from '../../input';
import { decode, decodeText, isBitcode, readInputFile } from '../../input/decode';
import { limits } from '../../input/limits';
import { writeAtomically } from '../../base/storage/cache';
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
    if ((size += chunk.length) > limitBytes) throw errorOf('input-too-large', { name: standardInput, limit: limitBytes });
    chunks.push(chunk);
  }
  const bytes = Buffer.concat(chunks);
  if (isBitcode(bytes)) throw new FaultlineError('bad-input', 'Bitcode cannot be piped in. Name the file instead.');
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
  checkOutput(output, [file, ...otherSources, options.test, options.expectStdout, options.stdin]);
  if (output && existsSync(output)) {
    // A script or a log may lead to a source beside it.
    checkOutput(
      output,
      (await readCandidates(request).catch(() => [])).map(({ path }) => path),
    );
  }
  return request;
}

export function checkOutput(output: string | undefined, inputs: (string | undefined)[]): void {
  if (output === undefined) return;
  const refuse = (why: string) =>
    new FaultlineError('bad-input', `Cannot write ${output}: ${why}. Choose another --output.`);
  const status = (path: string | undefined) => (path && existsSync(path) ? statSync(path) : undefined);
  const target = status(output);
  if (target?.isDirectory() || output === '' || output.endsWith('/')) throw refuse('it is a folder');
  if (target && inputs.map(status).some((input) => input?.ino === target.ino && input.dev === target.dev)) {
    throw refuse('it is an input of this command, and would be lost');
  }
  let existing = resolve(output);
  while (!existsSync(existing)) existing = dirname(existing);
  if (!target && !statSync(existing).isDirectory()) throw refuse(`${existing} is not a folder`);
  try {
    accessSync(existing, constants.W_OK);
  } catch {
    throw refuse(`${existing} is read-only`);
  }
}

export async function writeOutput(output: string, text: string): Promise<void> {
  try {
    // Renaming over a link or a device would replace it.
    if (!existsSync(output)) await writeAtomically(output, text);
    else if (statSync(output).isFile()) await writeAtomically(realpathSync(output), text);
    else await writeFile(output, text);
  } catch (error) {
    throw new FaultlineError('setup', `Cannot write ${output}: ${messageOf(error)}. Choose another --output.`);
  }
}
