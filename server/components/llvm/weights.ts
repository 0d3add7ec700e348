// The ranking weights of LLVM. They were fitted on the middle end, and the back end has too few bugs to fit its own.
import type { Weights } from '../../analysis/ranking/formula';

export const llvmWeights: Weights = {
  passingFlips: 0.2,
  failureStack: 3.3,
  poisonOrigin: 2.5,
  rarity: 1.7,
  similarTests: 1.4,
  alikeBlocks: -0.3,
  leadUp: 0.9,
  witnesses: 0.9,
  flippedRuns: 2.1,
  changeStacks: 0.8,
  invalidations: 3.8,
  causalSteps: 0.4,
  minimalFlips: 2,
  accidentalFlips: -1.6,
  flipPassOdds: 0.7,
  outerCallers: -1,
  guiltyFile: 3.7,
  layer: 4.8,
  sharedWords: 1,
  procedures: 1,
  assertions: -2.6,
  blockSize: 1.1,
};
