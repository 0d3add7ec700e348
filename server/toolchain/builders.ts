import type { Builder } from './builder';
import { debianLlvmBuilder } from './llvm/debian-builder';

/** The first that claims a request prepares it. */
export const builders: Builder[] = [
  // One line for each kind of toolchain.
  debianLlvmBuilder,
];
