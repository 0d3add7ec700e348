// Reads the compiler's source files, if they still match the build.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutComments } from '../../base/cpp-source';
import { sha256 } from '../../base/storage/cache';
import type { CodeMap } from './types';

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
