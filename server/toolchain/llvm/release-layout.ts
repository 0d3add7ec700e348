import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../storage/cache';
import { writeIfChanged } from '../build/files';
import type { RecipeContext } from './recipe';

type Edit = [pattern: RegExp, replacement: string];

const withoutCoveredIndices: Edit = [/^#ifndef NDEBUG(?=\n(?:(?!#endif).*\n)*?.*IdxsCovered)/gm, '#if 0'];

/**
 * A few classes of the code generator gain a field or a virtual function with assertions, which would break every
 * target that is linked in without them. These edits keep the release layout, and every line number.
 */
const edits: Record<string, Edit> = {
  'llvm/include/llvm/CodeGen/ScheduleDAG.h': [/^( *)bool StressSched;/m, '$1static inline bool StressSched = false;'],
  'llvm/include/llvm/CodeGen/TargetLowering.h': [/virtual (void verifyTargetSDNode)/, '$1'],
  'llvm/lib/Target/AArch64/AArch64ISelLowering.h': [/(verifyTargetSDNode.*) override/, '$1'],
  'llvm/include/llvm/CodeGen/GlobalISel/LegalizerInfo.h': withoutCoveredIndices,
  'llvm/lib/CodeGen/GlobalISel/LegalizerInfo.cpp': withoutCoveredIndices,
};

/** Flags that make clang read the edited copies under the originals' names. */
export async function releaseLayoutFlags({ recipe, directory }: RecipeContext): Promise<string[]> {
  const roots = [];
  for (const [file, edit] of Object.entries(edits)) {
    const name = join(recipe.sourceRoot, file);
    if (!existsSync(name)) continue;
    const copy = await writeIfChanged(
      join(directory, 'generated/layout', file),
      readFileSync(name, 'utf8').replace(...edit),
    );
    roots.push({ type: 'file', name, 'external-contents': copy });
  }
  const overlay = JSON.stringify({ version: 0, 'use-external-names': false, roots });
  // Objects record the originals as their inputs, so a change to the edits has to show in the command.
  const version = sha256(Object.entries(edits).join()).slice(0, 8);
  return ['-ivfsoverlay', await writeIfChanged(join(directory, `generated/layout/${version}.json`), overlay)];
}
