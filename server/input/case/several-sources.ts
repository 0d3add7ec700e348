import { dirname, relative, resolve } from 'node:path';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { IsolateRequest } from '../../base/protocol/operations';
import { readCandidates } from '..';
import { isIr, languageOfName } from '../language';
import type { Reproducer } from '../types';

const refuse = (why: string) => new FaultlineError('bad-input', why);

/** Source files that the user names, as one program. Without flags, those found in the first serve for all. */
export async function readProgram({ source, otherSources = [], ...request }: IsolateRequest): Promise<Reproducer[]> {
  if (!('path' in source)) throw refuse('Several sources must all be files. Name each by its path.');
  const paths = [source.path, ...otherSources];
  const stranger = paths.find((path) => (languageOfName(path) ?? 'mir') === 'mir');
  if (stranger !== undefined) {
    const rule = 'Several files are linked into one program, so each must be C, C++ or LLVM IR';
    throw refuse(
      `${rule}, which ${stranger} is not. Headers need no naming, and "faultline batch" takes many reproducers.`,
    );
  }
  const twice = paths.find((path, index) => paths.findIndex((other) => resolve(other) === resolve(path)) < index);
  if (twice !== undefined) throw refuse(`${twice} is named twice. Name each source once.`);

  const { args } = request;
  const compiler = request.compiler ?? (paths.some((path) => isIr(languageOfName(path)!)) ? 'clang' : undefined);
  const read = (path: string) => readCandidates({ source: { path }, compiler, args });
  const candidates = (await read(source.path)).filter(({ compiler }) => compiler === 'clang' || compiler === 'gcc');
  if (candidates.length === 0) throw refuse('Only clang and gcc link several sources. Choose one with --compiler.');
  const others = otherSources.map(async (path) => {
    const { language, content } = (await read(path))[0]!;
    return { name: relative(dirname(source.path), path), language, content };
  });
  const program = { otherSources: await Promise.all(others) };
  return candidates.map((candidate) => ({ ...candidate, ...program }));
}
