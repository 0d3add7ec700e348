import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { CodeMap } from './types';
import { sha256 } from '../../base/storage/cache';

/** Gives a compiler file's lines without comments. Undefined for one that has changed since it was compiled. */
export type SourceReader = (path: string) => string[] | undefined;

export function sourceReader(sourceRoot: string | undefined, map: CodeMap): SourceReader {
  const read = (path: string) => {
    try {
      const content = readFileSync(join(sourceRoot!, path));
      return sha256(content) === map.sourceHash(path) ? withoutComments(content.toString()).split('\n') : undefined;
    } catch {
      return undefined;
    }
  };
  const known = new Map<string, string[] | undefined>();
  return (path) => (known.has(path) ? known : known.set(path, read(path))).get(path);
}

export const literal = /"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'/g;
const literalOrComment = new RegExp(`${literal.source}|//.*|/\\*[^]*?\\*/`, 'g');

export const withoutComments = (text: string) =>
  text.replace(literalOrComment, (found) => (found[0] === '/' ? found.replace(/.+/g, '') : found));
