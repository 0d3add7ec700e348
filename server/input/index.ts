// Reads the user's input into candidate reproducers.
import { basename, dirname, resolve } from 'node:path';
import { errorOf } from '../base/diagnostics/errors';
import type { IsolateRequest, ReproducerSource } from '../base/protocol/operations';
import { pairCandidates } from './candidates';
import { readInputFile } from './decode';
import { readFindings, type Input } from './input';
import { languageOfName } from './language';
import { limits } from './limits';
import { noSource, withNamedFiles } from './named-files';
import type { Reproducer } from './types';

export { compilersFor } from './language';

/** Every way to read the user's input as a source and a command, likeliest first. Never empty. */
export async function readCandidates(
  { source, compiler, args }: Pick<IsolateRequest, 'compiler' | 'args'> & { source: ReproducerSource },
  /** Gets each file that the input leads to before it is read, and may throw. */
  admit: (path: string) => void = () => undefined,
): Promise<Reproducer[]> {
  const input = await loadInput(source);
  const { name } = input;
  const directory = 'path' in source ? dirname(resolve(source.path)) : source.directory;
  const held = await readFindings(input);
  const findings = directory ? await withNamedFiles(held, name, directory, args ?? [], admit) : held;
  if (findings.sources.length === 0) throw noSource(findings, name);
  const isSourceFile = languageOfName(name) !== undefined && held.prose.length === 0;
  return pairCandidates(findings, { name, directory, compiler, args }).map((it) => ({ ...it, isSourceFile }));
}

async function loadInput(source: ReproducerSource): Promise<Input> {
  if ('path' in source) return { name: basename(source.path), bytes: await readInputFile(source.path) };
  if (source.text.length > limits.inputBytes)
    throw errorOf('input-too-large', { name: source.name, limit: limits.inputBytes });
  return { name: source.name, bytes: Buffer.from(source.text, source.encoding), pasted: !source.directory };
}
