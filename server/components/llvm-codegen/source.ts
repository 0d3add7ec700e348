// Where LLVM's code generator lies in its checkout.
import type { ComponentSource } from '../../toolchain/builder';
import { sampleTriples } from '../llvm/build/self-check';

export const backEndSource = {
  name: 'back-end',
  tool: 'llc',
  sourceFolders: ['llvm/lib', 'llvm/include', 'llvm/tools/llc'],
  libraryFolders: ['llvm/lib/CodeGen', 'llvm/lib/Target/*'],
  toolFolder: 'llvm/tools/llc',
  // Not the other way round: opt only asks the back end for costs, and starts faster without its coverage.
  alsoCovers: ['middle-end'],
  assertionsNeedDump: true,
  selfCheck: { runs: sampleTriples.flatMap((triple) => ['-O0', '-O2'].map((level) => [level, triple])) },
} satisfies ComponentSource;
