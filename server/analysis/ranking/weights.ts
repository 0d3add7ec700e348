// The ranking weights. They were fitted on LLVM's middle end, and the other components have too few bugs to fit their own.
import type { Weights } from './formula';

export const sharedWeights: Weights = {
  wrongFact: 2,
  passingFlips: 2.5,
  failureStack: 3.4,
  poisonOrigin: 2.6,
  rarity: 1.2,
  leadUp: 2.3,
  witnesses: 0.9,
  invalidations: 4.9,
  flipPassOdds: 0.7,
  outerCallers: -2,
  guiltyFile: 3.7,
  layer: 5.9,
  sharedWords: 1.3,
  procedures: 1.2,
  assertions: -3.4,
  blockSize: 1.3,
};
