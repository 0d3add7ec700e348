// Where LLVM's code generator lies in its checkout.
import type { ComponentSource } from '../../toolchain/builder';

export const backEndSource = {
  name: 'back-end',
  tool: 'llc',
  sourceFolders: ['llvm/lib', 'llvm/include', 'llvm/tools/llc'],
  libraryFolders: ['llvm/lib/CodeGen', 'llvm/lib/Target/*'],
} satisfies ComponentSource;
