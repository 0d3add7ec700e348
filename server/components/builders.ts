import type { Builder } from '../toolchain/builder';
import { gccBuilder } from './gcc/build/builder';
import { coverageGccBuilder } from './gcc/build/coverage-builder';
import { cmakeLlvmBuilder } from './llvm/build/cmake/builder';
import { coverageLlvmBuilder } from './llvm/build/cmake/coverage-builder';
import { installedLlvmBuilder } from './llvm/build/installed/builder';
import { debianLlvmBuilder } from './llvm/build/installed/debian-builder';

/** The first that claims a request prepares it. */
export const builders: Builder[] = [
  // One line for each kind of toolchain.
  gccBuilder,
  coverageGccBuilder,
  debianLlvmBuilder,
  installedLlvmBuilder,
  coverageLlvmBuilder,
  cmakeLlvmBuilder,
];
