import { basename, dirname, resolve } from 'node:path';
import type { IsolateRequest, ReproducerSource } from '../protocol/operations';
import { pairCandidates } from './candidates';
import { readInputFile, reduceFirst } from './decode';
import { readFindings, type Input } from './input';
import { limits, tooLarge } from './limits';
import type { Reproducer } from './types';

export { compilersFor } from './language';

/** Every way to read the user's input as a source and a command, likeliest first. Never empty. */
export async function readCandidates(
  request: Pick<IsolateRequest, 'compiler' | 'args'> & { source: ReproducerSource },
): Promise<Reproducer[]> {
  const input = await loadInput(request.source);
  const { name, directory } = input;
  return pairCandidates(await readFindings(input), { name, directory, compiler: request.compiler, args: request.args });
}

async function loadInput(source: ReproducerSource): Promise<Input> {
  if ('path' in source) {
    return {
      name: basename(source.path),
      bytes: await readInputFile(source.path),
      directory: dirname(resolve(source.path)),
    };
  }
  if (source.text.length > limits.inputBytes) throw tooLarge(source.name, limits.inputBytes, reduceFirst);
  return { name: source.name, bytes: Buffer.from(source.text) };
}
