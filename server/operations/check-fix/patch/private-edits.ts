// Makes a patch from edited texts that are not written to the source tree.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { PatchedFiles } from '../../../base/protocol/operations';
import type { Edits } from '../../../toolchain/builder';

/** How these texts differ from the files under `sourceRoot`, as `git apply` takes it. */
export function privateEdits(files: PatchedFiles, sourceRoot: string): Edits {
  const options = { context: 3, headerOptions: FILE_HEADERS_ONLY };
  const patches = Object.entries(files).map(([path, text]) => {
    const before = readFileSync(join(sourceRoot, path), 'utf8');
    const diff = createTwoFilesPatch(`a/${path}`, `b/${path}`, before, text, undefined, undefined, options);
    return `diff --git a/${path} b/${path}\n${diff}`;
  });
  return { changedFiles: Object.keys(files), patch: patches.join('') };
}
