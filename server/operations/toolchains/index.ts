export { findLlvmCheckouts } from '../../components/llvm/build/find-checkouts';
export { installationsFor } from '../../components/llvm/build/installed/release';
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
