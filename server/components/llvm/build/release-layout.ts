// Keeps classes at their release layout in sources that gain assertions.
import { join } from 'node:path';
import { sha256 } from '../../../base/storage/cache';
import { readQuietly } from '../../../base/storage/files';
import { overlayFlags, writeIfChanged } from '../../../toolchain/build/files';
import type { ComponentSource } from '../../../toolchain/builder';
import type { RecipeContext } from './recipe';

type Edit = [pattern: RegExp, replacement: string];

const withoutCoveredIndices: Edit = [/^#ifndef NDEBUG(?=\n(?:(?!#endif).*\n)*?.*IdxsCovered)/gm, '#if 0'];

/**
 * A few classes gain a field or a virtual function with assertions, which would break every library that is linked in
 * without them. These edits keep the release layout, and every line number. They are listed by component.
 */
const edits: Partial<Record<string, Record<string, Edit>>> = {
  'middle-end': {
    // OverflowTracking, since LLVM 21.
    'llvm/include/llvm/Transforms/Utils/Local.h': [
      /^#ifndef NDEBUG(?=\n(?:(?!#endif).*\n)*?.*optional<unsigned> Opcode;)/m,
      '#if 0',
    ],
    'llvm/lib/Transforms/Utils/Local.cpp': [/^(void OverflowTracking::mergeFlags.*\n)#ifndef NDEBUG/m, '$1#if 0'],
  },
  'front-end': {
    'clang/include/clang/Analysis/Analyses/UnsafeBufferUsage.h': [
      /DebugNoteByVar DebugNotesByVar;/,
      'static inline $&',
    ],
  },
  'back-end': {
    'llvm/include/llvm/CodeGen/ScheduleDAG.h': [/^( *)bool StressSched;/m, '$1static inline bool StressSched = false;'],
    'llvm/include/llvm/CodeGen/TargetLowering.h': [/virtual (void verifyTargetSDNode)/, '$1'],
    'llvm/lib/Target/AArch64/AArch64ISelLowering.h': [/(verifyTargetSDNode.*) override/, '$1'],
    'llvm/include/llvm/CodeGen/GlobalISel/LegalizerInfo.h': withoutCoveredIndices,
    'llvm/lib/CodeGen/GlobalISel/LegalizerInfo.cpp': withoutCoveredIndices,
  },
};

/** Since LLVM 20, the sandbox vectoriser shares many such classes with a library that is never instrumented. */
export const keepsReleaseBuild = (source: string) => source.includes('/SandboxVectorizer/');

/** These pass each other a `Statistic`, which is another type with assertions. */
const sharingStatistics = ['Utils/SCCPSolver', 'Scalar/SCCP', 'IPO/SCCP'].map(
  (name) => `llvm/lib/Transforms/${name}.cpp`,
);

/** The sources that must gain assertions once these have, or else they do not link. */
export const assertingTogether = (sources: readonly string[]) =>
  sharingStatistics.some((source) => sources.includes(source)) ? sharingStatistics : [];

/** Flags that make clang read the edited copies under the originals' names. None where this LLVM needs no edit. */
export async function releaseLayoutFlags(
  { name, releaseLayout = edits[name] }: ComponentSource,
  { recipe, directory, undone }: RecipeContext,
): Promise<string[]> {
  const own = Object.entries(releaseLayout ?? {});
  const copies: [string, string][] = [];
  for (const [file, edit] of own) {
    const path = join(recipe.sourceRoot, file);
    const text = readQuietly(undone?.copies.get(path) ?? path);
    const edited = text.replace(...edit);
    if (edited === text) continue;
    copies.push([path, await writeIfChanged(join(directory, 'generated/layout', file), edited)]);
  }
  if (!copies.length) return [];
  // Objects record the originals as their inputs, so a change to the edits has to show in the command.
  const version = sha256(own.join()).slice(0, 8);
  return overlayFlags(copies, join(directory, `generated/layout/${version}.json`));
}
