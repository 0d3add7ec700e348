import type { Family } from '../../base/protocol/results';
import type { Observations } from './observations';
import {
  actions,
  assertions,
  blockSize,
  busyBlocks,
  invalidations,
  layer,
  procedures,
  sharedWords,
} from './signals/code';
import { flipPassOdds, passingFlips, flippedRuns, minimalFlips, accidentalFlips } from './signals/flips';
import { leadUp } from './signals/lead-up';
import { alikeBlocks, rareFunctions, rarity, similarTests } from './signals/rarity';
import type { Measured, Signal } from './signals/signal';
import { witnesses } from './signals/spectra';
import { changeStacks, failureStack, outerCallers, poisonOrigin, rejectedOrigin } from './signals/stacks';
import { causalSteps, guiltyFile } from './signals/steps';

/** Any signal may read the first look at the failing run. `evidence` names what it reads of the later trials. */
type Term = [signal: Signal, weights: Partial<Record<Family, number>>, evidence?: 'rarity' | 'witnesses' | 'flips'];

/**
 * In the order in which their reasons are told. The evidence on GCC is of a whole compile and has no wrong change, so it
 * has weights of its own. `npm run bench -- --fit` checks them.
 */
const terms = {
  passingFlips: [passingFlips, { llvm: 0.2, gcc: 2.3 }, 'flips'],
  failureStack: [failureStack, { llvm: 3.3 }],
  poisonOrigin: [poisonOrigin, { llvm: 2.5 }],
  rejectedOrigin: [rejectedOrigin, { gcc: 4.5 }],
  rarity: [rarity, { llvm: 1.7, gcc: 0.4 }, 'rarity'],
  rareFunctions: [rareFunctions, { gcc: 1.1 }, 'rarity'],
  similarTests: [similarTests, { llvm: 1.4 }, 'rarity'],
  alikeBlocks: [alikeBlocks, { llvm: -0.3 }, 'rarity'],
  leadUp: [leadUp, { llvm: 0.9 }],
  witnesses: [witnesses, { llvm: 0.9, gcc: 0.9 }, 'witnesses'],
  flippedRuns: [flippedRuns, { llvm: 2.1 }, 'flips'],
  changeStacks: [changeStacks, { llvm: 0.8 }],
  invalidations: [invalidations, { llvm: 3.8 }],
  causalSteps: [causalSteps, { llvm: 0.4, gcc: 3.2 }],
  minimalFlips: [minimalFlips, { llvm: 2, gcc: 1.1 }, 'flips'],
  accidentalFlips: [accidentalFlips, { llvm: -1.6 }, 'flips'],
  flipPassOdds: [flipPassOdds, { llvm: 0.7 }, 'flips'],
  outerCallers: [outerCallers, { llvm: -1, gcc: -1.5 }],
  guiltyFile: [guiltyFile, { llvm: 3.7, gcc: 2.6 }],
  layer: [layer, { llvm: 4.8, gcc: 1.5 }],
  sharedWords: [sharedWords, { llvm: 1, gcc: 2.1 }],
  procedures: [procedures, { llvm: 1 }],
  assertions: [assertions, { llvm: -2.6 }],
  blockSize: [blockSize, { llvm: 1.1 }],
  busyBlocks: [busyBlocks, { gcc: -0.8 }],
  actions: [actions, { gcc: 2.5 }],
} satisfies Record<string, Term>;

export type SignalName = keyof typeof terms;
export type Signals = Map<SignalName, Measured>;
export type Weights = Partial<Record<SignalName, number>>;

export const defaultWeights = (family: Family): Weights =>
  Object.fromEntries(
    Object.entries<Term>(terms).flatMap(([name, [, weights]]) => (family in weights ? [[name, weights[family]]] : [])),
  );

export const signalNames = (family: Family) => Object.keys(defaultWeights(family)) as SignalName[];

/** Measures one bug's signals as its evidence comes in, each one again only when what it reads has changed. */
export class SignalMeter {
  private readonly latest = new Map<SignalName, { inputs: unknown[]; measured: Measured | undefined }>();

  constructor(private readonly observations: Observations) {}

  measure(): Signals {
    const { observations } = this;
    const { locations, layers, differences, stacks, changes, wrongChange } = observations;
    const signals: Signals = new Map();
    for (const name of signalNames(observations.family)) {
      const [signal, , evidence]: Term = terms[name];
      // Blocks are only ever added, and the other fields are replaced whole.
      const inputs = [
        locations.length,
        layers,
        differences,
        stacks,
        changes,
        wrongChange,
        observations.rejectedOrigin,
        observations.source,
        evidence && observations[evidence],
      ];
      if (!this.latest.get(name)?.inputs.every((input, index) => input === inputs[index])) {
        this.latest.set(name, { inputs, measured: signal(observations, signals) });
      }
      const { measured } = this.latest.get(name)!;
      if (measured) signals.set(name, measured);
    }
    return signals;
  }
}

/** The exponential of the signals' weighted sum, scaled so that the best block has 1. */
export function scoreBlocks(
  observations: Observations,
  measured: Signals,
  weights = defaultWeights(observations.family),
): Float64Array {
  const sums = new Float64Array(observations.locations.length);
  for (const [name, { values }] of measured) {
    const weight = weights[name]!;
    for (let block = 0; block < values.length; block++) sums[block]! += weight * values[block]!;
  }
  let best = -Infinity;
  for (let block = 0; block < sums.length; block++) best = Math.max(best, sums[block]!);
  for (let block = 0; block < sums.length; block++) sums[block] = Math.exp(sums[block]! - best);
  return sums;
}
