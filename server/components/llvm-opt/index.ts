// The opt command.
import type { Compiler } from '../../analysis/component';
import { llvmCompiler, usualLevels } from '../llvm/open';
import { namedPassFlags } from './named-passes';

export const opt: Compiler = {
  ...llvmCompiler,
  name: 'opt',
  usualLevels,
  namedFlags: namedPassFlags,
  textFlags: () => ['-S'],
};
