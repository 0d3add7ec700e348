// Combines the signals into one score for each block.
import type { Observations } from './observations';
import { assertions, blockSize, invalidations, layer, procedures, sharedWords } from './signals/code';
import { wrongFact } from './signals/findings';
import { accidentalFlips, flipPassOdds, flippedRuns, minimalFlips, passingFlips } from './signals/flips';
import { leadUp } from './signals/lead-up';
import { alikeBlocks, rarity, similarTests } from './signals/rarity';
import type { Measured, Signal } from './signals/signal';
import { witnesses } from './signals/spectra';
import { failureStack, outerCallers, poisonOrigin, rejectedOrigin } from './signals/stacks';
import { causalSteps, guiltyFile } from './signals/steps';

/** Any signal may read the first look at the failing run. `evidence` names what it reads of the later trials. */
type Term = [signal: Signal, evidence?: 'rarity' | 'witnesses' | 'flips'];

/** In the order in which their reasons are told. Each component weighs them in its own way. */
const terms = {
  wrongFact: [wrongFact],
  passingFlips: [passingFlips, 'flips'],
  failureStack: [failureStack],
  poisonOrigin: [poisonOrigin],
  rejectedOrigin: [rejectedOrigin],
  rarity: [rarity, 'rarity'],
  similarTests: [similarTests, 'rarity'],
  alikeBlocks: [alikeBlocks, 'rarity'],
  leadUp: [leadUp],
  witnesses: [witnesses, 'witnesses'],
  flippedRuns: [flippedRuns, 'flips'],
  invalidations: [invalidations],
  causalSteps: [causalSteps],
  minimalFlips: [minimalFlips, 'flips'],
  accidentalFlips: [accidentalFlips, 'flips'],
  flipPassOdds: [flipPassOdds, 'flips'],
  outerCallers: [outerCallers],
  guiltyFile: [guiltyFile],
  layer: [layer],
  sharedWords: [sharedWords],
  procedures: [procedures],
  assertions: [assertions],
  blockSize: [blockSize],
} satisfies Record<string, Term>;

export type SignalName = keyof typeof terms;
export type Signals = Map<SignalName, Measured>;
export type Weights = Partial<Record<SignalName, number>>;

export const signalNames = (weights?: Weights) =>
  (Object.keys(terms) as SignalName[]).filter((name) => !weights || name in weights);

/** Measures one bug's signals as its evidence comes in, each one again only when what it reads has changed. */
export class SignalMeter {
  private readonly latest = new Map<SignalName, { inputs: unknown[]; measured: Measured | undefined }>();

  constructor(private readonly observations: Observations) {}

  measure(): Signals {
    const { observations } = this;
    const { locations, layers, differences, stacks, wrongChange } = observations;
    const signals: Signals = new Map();
    for (const name of signalNames(observations.weights)) {
      const [signal, evidence]: Term = terms[name];
      // Blocks are only ever added, and the other fields are replaced whole.
      const inputs = [
        locations.length,
        layers,
        differences,
        stacks,
        wrongChange,
        observations.rejectedOrigin,
        observations.falseAnswer,
        observations.breakers,
        observations.makers,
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
export function scoreBlocks(observations: Observations, measured: Signals): Float64Array {
  const sums = new Float64Array(observations.locations.length);
  for (const [name, { values }] of measured) {
    const weight = observations.weights[name]!;
    for (let block = 0; block < values.length; block++) sums[block]! += weight * values[block]!;
  }
  let best = -Infinity;
  for (let block = 0; block < sums.length; block++) best = Math.max(best, sums[block]!);
  for (let block = 0; block < sums.length; block++) sums[block] = Math.exp(sums[block]! - best);
  return sums;
}
