import type { Observations } from './observations';
import { blockSize, layer } from './signals/code';
import { curingFlips, flippedRuns } from './signals/flips';
import { rarity } from './signals/rarity';
import { remembering } from './signals/remembering';
import type { Measured, Signal } from './signals/signal';
import { witnesses } from './signals/spectra';
import { changeStacks, failureStack } from './signals/stacks';
import { causalSteps, guiltyEvent, guiltyFile } from './signals/steps';

/** In the order in which their reasons are told. `npm run bench -- --fit` checks the weights. */
const terms = {
  curingFlips: [curingFlips, 2.2],
  failureStack: [failureStack, 2.8],
  rarity: [rarity, 1.3],
  witnesses: [witnesses, 0.9],
  flippedRuns: [flippedRuns, 0.6],
  changeStacks: [changeStacks, 1.2],
  guiltyEvent: [guiltyEvent, 0.5],
  causalSteps: [causalSteps, 2.9],
  guiltyFile: [guiltyFile, 3.1],
  layer: [layer, 4.7],
  blockSize: [blockSize, 1.1],
} satisfies Record<string, [Signal, number]>;

export type SignalName = keyof typeof terms;
export type Weights = Record<SignalName, number>;

export const signalNames = Object.keys(terms) as SignalName[];
export const defaultWeights = Object.fromEntries(signalNames.map((name) => [name, terms[name][1]])) as Weights;

// A bug is scored seven times as its evidence comes in.
const signals = signalNames.map((name) => [name, remembering(terms[name][0])] as const);

export function measureSignals(observations: Observations): Map<SignalName, Measured> {
  const measured = new Map<SignalName, Measured>();
  for (const [name, measure] of signals) {
    const signal = measure(observations);
    if (signal) measured.set(name, signal);
  }
  return measured;
}

/** The exponential of the signals' weighted sum, scaled so that the best block has 1. */
export function scoreBlocks(
  observations: Observations,
  weights = defaultWeights,
  measured = measureSignals(observations),
): Float64Array {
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
