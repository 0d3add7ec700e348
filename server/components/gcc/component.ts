// GCC's C compiler, as a row of the table of components.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Component } from '../../analysis/component';
import { sharedWeights } from '../../analysis/ranking/weights';
import { nearbyCompiles } from './source-edits';

/** Files that define a pass come first, then the code that they call, and then patterns, which many blocks share. */
function layer(path: string, sourceRoot: string | undefined): number {
  if (/\.(pd|md)$/.test(path)) return 0.8;
  if (!path.endsWith('.cc') || /^gcc\/c(-family)?\//.test(path)) return 0;
  return /\bpass_data pass_data_\w+ =/.test(readFileSync(join(sourceRoot!, path), 'latin1')) ? 1 : 0.9;
}

const constructorNames = [
  'gimple_(alloc|build|convert|copy)',
  '(fold_)?build(\\d|_(call|constructor|vector|fold))|fold_(convert|unary|binary|ternary)|(make|copy)_node',
  'force_gimple_operand|maybe_push_res_to_seq|create_phi_node|make_phi_node|allocate_phi_node',
  'rtx_alloc|make_\\w*insn_raw|emit_(\\w+_insn|insn|pattern)',
];

const sample = `int sum(const int *values, int count, int scale) {
  int total = 0;
  for (int i = 0; i < count; i++) total += (values[i] < 0 ? 0 : values[i]) * (scale * 8);
  return total;
}
`;

export const gccComponent = {
  name: 'gcc',
  tool: 'cc1',
  sourceFolders: ['gcc'],
  libraryFolders: [],
  compiler: 'gcc',
  testFolders: ['gcc/testsuite'],
  // ;; Function main (main, funcdef_no=0)
  ir: { smallEdits: nearbyCompiles, functionStart: /^(?=;; Function )/m },
  // Weights that were fitted to GCC's own bugs did no better on the bugs that they had not seen.
  weights: sharedWeights,
  chances: {
    withFlips: { firstFunction: [-1.35, 0.69], firstFive: [-0.82, 1.27] },
    withoutFlips: { firstFunction: [-0.49, 0.69], firstFive: [0.79, 1.06] },
  },
  layer,
  constructors: new RegExp(`^(${constructorNames.join('|')})`),
  // A run of cc1 takes several times as long as one of opt.
  budget: 80,
  sample: { language: 'c', text: sample },
} satisfies Component;
