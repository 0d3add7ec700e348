// The weights of the ranking's signals.
import type { Weights } from './formula';

/** What the fit chooses for LLVM's middle end. */
export const middleEndWeights: Weights = {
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

/**
 * For the components with too few bugs for a fit of their own. These were fitted on the middle end with no limit on the
 * number of signals, and do better than its own on the back end, on clang and on GCC.
 */
export const sharedWeights: Weights = {
  wrongFact: 1,
  passingFlips: 0.4,
  failureStack: 3.3,
  rejectedOrigin: 3.3,
  poisonOrigin: 2.5,
  rarity: 1.7,
  similarTests: 1.4,
  alikeBlocks: -0.3,
  leadUp: 0.9,
  witnesses: 0.9,
  flippedRuns: 2.1,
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
