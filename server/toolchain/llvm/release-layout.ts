import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeIfChanged } from '../build/files';
import type { Workshop } from './workshop';

const withoutDebugBlocks = (text: string) => text.replace(/^#ifndef NDEBUG$/gm, '#if 0');

/**
 * A few classes of the code generator gain a field or a virtual function with assertions, which would break every
 * target that is linked in without them. These edits keep the release layout, and every line number.
 */
const edits: Record<string, (text: string) => string> = {
  'llvm/include/llvm/CodeGen/ScheduleDAG.h': (text) =>
    text.replace(/^(\s*)bool StressSched;/m, '$1static inline bool StressSched = false;'),
  'llvm/include/llvm/CodeGen/TargetLowering.h': (text) => text.replace(/virtual (void verifyTargetSDNode)/, '$1'),
  'llvm/lib/Target/AArch64/AArch64ISelLowering.h': (text) => text.replace(/(verifyTargetSDNode.*) override/, '$1'),
  'llvm/include/llvm/CodeGen/GlobalISel/LegalizerInfo.h': withoutDebugBlocks,
  'llvm/lib/CodeGen/GlobalISel/LegalizerInfo.cpp': withoutDebugBlocks,
};

/** Flags that make clang read the edited copies under the originals' names. */
export async function releaseLayoutFlags({ recipe, directory }: Workshop): Promise<string[]> {
  const roots = [];
  for (const [file, edit] of Object.entries(edits)) {
    const name = join(recipe.sourceRoot, file);
    if (!existsSync(name)) continue;
    const copy = await writeIfChanged(join(directory, 'generated/layout', file), edit(readFileSync(name, 'utf8')));
    roots.push({ type: 'file', name, 'external-contents': copy });
  }
  const overlay = JSON.stringify({ version: 0, 'use-external-names': false, roots });
  return ['-ivfsoverlay', await writeIfChanged(join(directory, 'generated/layout/overlay.json'), overlay)];
}
