import type { Family } from '../../server/protocol/results';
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

const folds = 5;
const iterations = 120;
const penalty = 0.15;

export const familyOf = ({ bug }: Measured): Family => (bug.request.compiler === 'gcc' ? 'gcc' : 'llvm');

const examples = new WeakMap<Measured, Example>();

function exampleOf(measured: Measured): Example {
  const { bug, observations } = measured;
  const known = examples.get(measured);
  if (known || !observations) return known ?? { bug, values: new Float32Array(), faulty: [] };
  const blocks = Array.from(observations.counts.keys());
  const signals = new SignalMeter(observations).measure();
  const names = signalNames(observations.family);
  const width = names.length;
  const values = new Float32Array(blocks.length * width);
  names.forEach((name, column) => {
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
  const width = weights.length;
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

/** Maximum likelihood on one family's bugs with a small L2 penalty, from zero, by resilient gradient steps. */
export function fitWeights(training: Measured[], family: Family): Weights {
  const usable = training
    .filter((it) => familyOf(it) === family)
    .map(exampleOf)
    .filter(({ faulty }) => faulty.length > 0);
  const names = signalNames(family);
  const weights = names.map(() => 0);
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
  return Object.fromEntries(names.map((name, column) => [name, weights[column]]));
}

/** For each case, weights fitted without its bug. Cases with the same id are the same bug. */
export function crossValidate(all: Measured[]): Map<Case, { fold: number; weights: Weights }> {
  const bugs = [...new Set(all.map(({ bug }) => bug.id))].sort();
  const foldOf = ({ bug }: Measured) => bugs.indexOf(bug.id) % folds;
  const fitted = Array.from({ length: folds }, (_, fold) => {
    const training = all.filter((it) => foldOf(it) !== fold);
    return { llvm: fitWeights(training, 'llvm'), gcc: fitWeights(training, 'gcc') };
  });
  return new Map(all.map((it) => [it.bug, { fold: foldOf(it), weights: fitted[foldOf(it)][familyOf(it)] }]));
}
