// Where LLVM's middle end lies in its checkout.
import type { ComponentSource } from '../../toolchain/builder';
import { sampleTriples } from '../llvm/build/self-check';

export const middleEndSource = {
  name: 'middle-end',
  tool: 'opt',
  sourceFolders: ['llvm/lib', 'llvm/include', 'llvm/tools/opt'],
  libraryFolders: ['llvm/lib/IR', 'llvm/lib/Analysis', 'llvm/lib/Transforms/*'],
  toolFolder: 'llvm/tools/opt',
  isPrimary: true,
  // Since LLVM 19, all of opt but its `main` is a library.
  driver: { archive: 'libLLVMOptDriver.a', main: 'llvm/tools/opt/opt.cpp' },
  tracesOrigins: true,
  selfCheck: { runs: [['-O3', '-S'], ...sampleTriples.map((triple) => ['-O3', '-S', triple])] },
} satisfies ComponentSource;
