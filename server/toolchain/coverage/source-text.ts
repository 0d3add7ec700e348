// Reads a compiler's source without its comments.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import memoize from 'lodash-es/memoize';
import { withoutComments } from '../../base/cpp-source';
import { sha256 } from '../../base/storage/cache';
import { attempt } from '../../base/storage/files';
import type { CodeMap } from './types';

/** Gives a compiler file's lines without comments. Undefined for one that has changed since it was compiled. */
export type SourceReader = (path: string) => string[] | undefined;

export function sourceReader(sourceRoot: string | undefined, map: CodeMap): SourceReader {
  return memoize((path: string) => {
    const content = attempt(() => readFileSync(join(sourceRoot!, path)));
    const isCompiled = content && sha256(content) === map.sourceHash(path);
    return isCompiled ? withoutComments(content.toString()).split('\n') : undefined;
  });
}
