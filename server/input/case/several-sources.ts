// Reads several source files as one program.
import { dirname, relative, resolve } from 'node:path';
import { readCandidates } from '..';
import { errorOf } from '../../base/diagnostics/errors';
import type { IsolateRequest } from '../../base/protocol/operations';
import { isC, isIr, languageOfName } from '../language';
import type { Reproducer } from '../types';

/** Source files that the user names, as one program. Without flags, those found in the first serve for all. */
export async function readProgram({ source, otherSources = [], ...request }: IsolateRequest): Promise<Reproducer[]> {
  if (!('path' in source)) throw errorOf('sources-not-files');
  const paths = [source.path, ...otherSources];
  const unlinkable = paths.find((path) => {
    const language = languageOfName(path);
    return !language || !(isC(language) || isIr(language));
  });
  if (unlinkable !== undefined) throw errorOf('source-not-linkable', { path: unlinkable });
  const twice = paths.find((path, index) => paths.findIndex((other) => resolve(other) === resolve(path)) < index);
  if (twice !== undefined) throw errorOf('source-named-twice', { path: twice });

  const { args } = request;
  const compiler = request.compiler ?? (paths.some((path) => isIr(languageOfName(path)!)) ? 'clang' : undefined);
  const read = (path: string) => readCandidates({ source: { path }, compiler, args });
  const candidates = (await read(source.path)).filter(({ compiler }) => compiler === 'clang' || compiler === 'gcc');
  if (candidates.length === 0) throw errorOf('sources-need-driver');
  const others = otherSources.map(async (path) => {
    const { language, content } = (await read(path))[0]!;
    return { name: relative(dirname(source.path), path), language, content };
  });
  const program = { otherSources: await Promise.all(others) };
  return candidates.map((candidate) => ({ ...candidate, ...program }));
}
