// LLVM's back end, as a row of the table of components. Each target has its own library and folder of tests under it.
import type { Component } from '../../analysis/component';
import { sharedWeights } from '../../analysis/ranking/weights';
import { isMir } from '../../ir/mir';
import { sampleIr, sampleTriples } from '../llvm/build/self-check';
import { irWitnesses, mirWitnesses } from '../llvm/witnesses';

export const backEnd = {
  name: 'back-end',
  tool: 'llc',
  sourceFolders: ['llvm/lib', 'llvm/include', 'llvm/tools/llc'],
  libraryFolders: ['llvm/lib/CodeGen', 'llvm/lib/Target/*'],
  toolFolder: 'llvm/tools/llc',
  // Not the other way round: opt only asks the back end for costs, and starts faster without its coverage.
  alsoCovers: ['middle-end'],
  assertionsNeedDump: true,
  selfCheck: { runs: sampleTriples.flatMap((triple) => ['-O0', '-O2'].map((level) => [level, triple])) },
  compiler: 'llc',
  testFolders: ['llvm/test/CodeGen'],
  ir: {
    smallEdits: (input, count, random) => (isMir(input) ? mirWitnesses : irWitnesses)(input, count, random),
    // # *** Machine Copy Propagation Pass (machine-cp) ***:
    functionStart: /^(?=(?:[#;] )?\*\*\* )/m,
  },
  weights: sharedWeights,
  layer: (path) =>
    /\/lib\/(CodeGen|Target)\//.test(path) ? 1 : /\/(CodeGen|Transforms|Analysis)\//.test(path) ? 0.8 : 0,
  passEntries: /::run(On(Module|Function|MachineFunction))?$/,
  sample: { language: 'll', text: sampleIr },
} satisfies Component;
