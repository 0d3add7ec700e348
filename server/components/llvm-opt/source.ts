// Where LLVM's middle end lies in its checkout.
import type { ComponentSource } from '../../toolchain/builder';

export const middleEndSource = {
  name: 'middle-end',
  tool: 'opt',
  sourceFolders: ['llvm/lib', 'llvm/include', 'llvm/tools/opt'],
  libraryFolders: ['llvm/lib/IR', 'llvm/lib/Analysis', 'llvm/lib/Transforms/*'],
} satisfies ComponentSource;
