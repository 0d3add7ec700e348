// LLVM's middle end, as a row of the table of components.
import type { Component } from '../../analysis/component';
import { middleEndWeights } from '../../analysis/ranking/weights';
import { keywordsOf } from '../../ir/text';
import { sampleIr, sampleTriples } from '../llvm/build/self-check';
import { irWitnesses } from '../llvm/witnesses';

export const middleEnd = {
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
  compiler: 'opt',
  testFolders: ['llvm/test/Transforms', 'llvm/test/Analysis'],
  ownFiles: /\/(Transforms|Analysis|Passes)\//,
  ir: { smallEdits: irWitnesses, keywords: keywordsOf },
  weights: middleEndWeights,
  chances: {
    withFlips: { firstFunction: [-0.61, 1.05], firstFive: [-0.03, 0.94] },
    withoutFlips: { firstFunction: [-0.77, 0.79], firstFive: [0.26, 0.64] },
  },
  // Passes are at fault more often than analyses, and those more often than what both build on.
  layer: (path) => (path.includes('/Transforms/') ? 1 : path.includes('/Analysis/') ? 0.9 : 0),
  sample: { language: 'll', text: sampleIr },
} satisfies Component;
