export { findLlvmCheckouts } from './llvm/find-checkouts';
export { chooseToolchain, listToolchains, removeToolchain } from './catalogue';
export { prepare } from './prepare';
export { resolveToolchain } from './resolve';
