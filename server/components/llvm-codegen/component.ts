// LLVM's back end, as a row of the table of components. Each target has its own library and folder of tests under it.
import type { Component } from '../../analysis/component';
import { isMir } from '../../ir/mir';
import { sampleIr } from '../llvm/build/self-check';
import { llvmWeights } from '../llvm/weights';
import { irWitnesses, mirWitnesses } from '../llvm/witnesses';
import { backEndSource } from './source';

export const backEnd = {
  ...backEndSource,
  compiler: 'llc',
  testFolders: ['llvm/test/CodeGen'],
  ir: {
    smallEdits: (input, count, random) => (isMir(input) ? mirWitnesses : irWitnesses)(input, count, random),
    // # *** Machine Copy Propagation Pass (machine-cp) ***:
    functionStart: /^(?=(?:[#;] )?\*\*\* )/m,
  },
  weights: llvmWeights,
  layer: (path) =>
    /\/lib\/(CodeGen|Target)\//.test(path) ? 1 : /\/(CodeGen|Transforms|Analysis)\//.test(path) ? 0.8 : 0,
  mutators:
    /^(SelectionDAG::(InsertNode|ReplaceAllUses\w*With|UpdateNodeOperands|MorphNodeTo)|MachineInstr::(MachineInstr|eraseFromParent|setDesc)|MachineOperand::setReg)$/,
  sample: { language: 'll', text: sampleIr, libraries: ['CodeGen'] },
} satisfies Component;
