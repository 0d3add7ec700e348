// The llc command.
import type { Compiler } from '../../analysis/component';
import { llvmCompiler } from '../llvm/open';

export const llc: Compiler = {
  ...llvmCompiler,
  name: 'llc',
  usualLevels: ['-O2', '-O0', '-O1', '-O3'],
  textFlags: () => [],
};
