import type { Observations } from './observations';
import { blockSize, layer } from './signals/code';
import { curesOnStack, curingFlips, flippedRuns, gentleCures, idleFunctions, luckyCures } from './signals/flips';
import { leadUp } from './signals/lead-up';
import { rarity } from './signals/rarity';
import type { Measured, Signal } from './signals/signal';
import { witnesses } from './signals/spectra';
import { changeStacks, failureStack } from './signals/stacks';
import { causalSteps, guiltyFile } from './signals/steps';

/** Any signal may read the first look at the failing run. `evidence` names what it reads of the later trials. */
type Term = [signal: Signal, weight: number, evidence?: 'rarity' | 'witnesses' | 'flips'];

/** In the order in which their reasons are told. `npm run bench -- --fit` checks the weights. */
const terms = {
  curingFlips: [curingFlips, 1.9, 'flips'],
  failureStack: [failureStack, 2.2],
  rarity: [rarity, 1.5, 'rarity'],
  leadUp: [leadUp, 1.5],
  witnesses: [witnesses, 0.9, 'witnesses'],
  flippedRuns: [flippedRuns, 1.6, 'flips'],
  changeStacks: [changeStacks, 1.7],
  causalSteps: [causalSteps, 2.5],
  gentleCures: [gentleCures, 1.8, 'flips'],
  luckyCures: [luckyCures, -2.2, 'flips'],
  curesOnStack: [curesOnStack, -1, 'flips'],
  idleFunctions: [idleFunctions, -0.5, 'flips'],
  guiltyFile: [guiltyFile, 3.8],
  layer: [layer, 4.5],
  blockSize: [blockSize, 1.2],
} satisfies Record<string, Term>;

export type SignalName = keyof typeof terms;
export type Signals = Map<SignalName, Measured>;
export type Weights = Record<SignalName, number>;

export const signalNames = Object.keys(terms) as SignalName[];
export const defaultWeights = Object.fromEntries(signalNames.map((name) => [name, terms[name][1]])) as Weights;

/** Measures one bug's signals as its evidence comes in, each one again only when what it reads has changed. */
export class SignalMeter {
  private readonly latest = new Map<SignalName, { inputs: unknown[]; measured: Measured | undefined }>();

  constructor(private readonly observations: Observations) {}

  measure(): Signals {
    const { observations } = this;
    const { locations, layers, differences, stacks, changes, wrongChange } = observations;
    const signals: Signals = new Map();
    for (const name of signalNames) {
      const [signal, , evidence]: Term = terms[name];
      // Blocks are only ever added, and the other fields are replaced whole.
      const inputs = [
        locations.length,
        layers,
        differences,
        stacks,
        changes,
        wrongChange,
        evidence && observations[evidence],
      ];
      if (!this.latest.get(name)?.inputs.every((input, index) => input === inputs[index])) {
        this.latest.set(name, { inputs, measured: signal(observations) });
      }
      const { measured } = this.latest.get(name)!;
      if (measured) signals.set(name, measured);
    }
    return signals;
  }
}

/** The exponential of the signals' weighted sum, scaled so that the best block has 1. */
export function scoreBlocks(observations: Observations, measured: Signals, weights = defaultWeights): Float64Array {
  const sums = new Float64Array(observations.locations.length);
  for (const [name, { values }] of measured) {
    const weight = weights[name];
    for (let block = 0; block < values.length; block++) sums[block]! += weight * values[block]!;
  }
  let best = -Infinity;
  for (let block = 0; block < sums.length; block++) best = Math.max(best, sums[block]!);
  for (let block = 0; block < sums.length; block++) sums[block] = Math.exp(sums[block]! - best);
  return sums;
}
