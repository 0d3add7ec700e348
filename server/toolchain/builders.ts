import type { Builder } from './builder';
import { gccBuilder } from './gcc/builder';
import { coverageGccBuilder } from './gcc/coverage-builder';
import { cmakeLlvmBuilder } from './llvm/cmake/builder';
import { coverageLlvmBuilder } from './llvm/cmake/coverage-builder';
import { installedLlvmBuilder } from './llvm/installed/builder';
import { debianLlvmBuilder } from './llvm/installed/debian-builder';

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
