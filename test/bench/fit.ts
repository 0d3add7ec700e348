import { SignalMeter, signalNames, type Weights } from '../../server/ranking/formula';
import type { Case } from './corpus';
import type { Measured } from './measure';
import { faultsOf, levels } from './scoring';

interface Example {
  bug: Case;
  /** A row of signal values for each block. */
  values: Float32Array;
  /** For each level whose fault the failing run reaches, its blocks. */
  faulty: number[][];
}

const width = signalNames.length;
const folds = 5;
const iterations = 120;
const penalty = 0.15;

const examples = new WeakMap<Measured, Example>();

function exampleOf(measured: Measured): Example {
  const { bug, observations } = measured;
  const known = examples.get(measured);
  if (known || !observations) return known ?? { bug, values: new Float32Array(), faulty: [] };
  const blocks = Array.from(observations.counts.keys());
  const signals = new SignalMeter(observations).measure();
  const values = new Float32Array(blocks.length * width);
  signalNames.forEach((name, column) => {
    for (const block of blocks) values[block * width + column] = signals.get(name)?.values[block] ?? 0;
  });
  const faults = faultsOf(bug.fix);
  const faulty = levels.map((level) =>
    blocks.filter((block) => {
      const location = observations.locations[block]!;
      return faults[level].some((matches) => matches({ ...location, name: location.function.name }));
    }),
  );
  const example = { bug, values, faulty: faulty.filter(({ length }) => length > 0) };
  examples.set(measured, example);
  return example;
}

/** Adds the gradient of the log of the share that the faulty blocks have in the sum of all scores. */
function addGradient({ values, faulty }: Example, weights: number[], gradient: number[]): void {
  const scores = new Float64Array(values.length / width);
  for (let at = 0, block = 0; block < scores.length; block++) {
    let sum = 0;
    for (let column = 0; column < width; column++) sum += weights[column]! * values[at++]!;
    scores[block] = Math.exp(sum);
  }
  const addMean = (blocks: Iterable<number>, times: number) => {
    const sums = new Float64Array(width);
    let total = 0;
    for (const block of blocks) {
      total += scores[block]!;
      for (let column = 0; column < width; column++) sums[column]! += scores[block]! * values[block * width + column]!;
    }
    sums.forEach((sum, column) => (gradient[column]! += (times * sum) / total));
  };
  for (const blocks of faulty) addMean(blocks, 1);
  addMean(scores.keys(), -faulty.length);
}

/** Maximum likelihood with a small L2 penalty, from zero, by resilient gradient steps. */
export function fitWeights(training: Measured[]): Weights {
  const usable = training.map(exampleOf).filter(({ faulty }) => faulty.length > 0);
  const weights = signalNames.map(() => 0);
  const steps = weights.map(() => 0.2);
  let previous = [...weights];
  for (let iteration = 0; iteration < iterations && Math.max(...steps) > 0.005; iteration++) {
    const gradient = weights.map((weight) => -2 * penalty * weight);
    for (const example of usable) addGradient(example, weights, gradient);
    gradient.forEach((slope, column) => {
      steps[column] = Math.min(0.5, steps[column]! * (slope * previous[column]! < 0 ? 0.5 : 1.2));
      weights[column]! += Math.sign(slope) * steps[column]!;
    });
    previous = gradient;
  }
  return Object.fromEntries(signalNames.map((name, column) => [name, weights[column]])) as Weights;
}

/** For each case, weights fitted without its bug. Cases with the same id are the same bug. */
export function crossValidate(all: Measured[]): Map<Case, { fold: number; weights: Weights }> {
  const bugs = [...new Set(all.map(({ bug }) => bug.id))].sort();
  const foldOf = ({ bug }: Measured) => bugs.indexOf(bug.id) % folds;
  const fitted = Array.from({ length: folds }, (_, fold) => fitWeights(all.filter((it) => foldOf(it) !== fold)));
  return new Map(all.map((it) => [it.bug, { fold: foldOf(it), weights: fitted[foldOf(it)]! }]));
}
