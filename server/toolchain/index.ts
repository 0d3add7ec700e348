export { findLlvmCheckouts } from './llvm/find-checkouts';
export { installationsFor } from './llvm/installed/release';
export {
  chooseToolchain,
  listPrepared,
  listToolchains,
  listUnfinished,
  measuredText,
  removeToolchain,
} from './catalogue';
export { prepare, recordLosses } from './prepare';
export { resolveToolchain } from './resolve';
export { toolWithVariables } from './variables';
