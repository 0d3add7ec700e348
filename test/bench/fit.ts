import type { SignalName, Weights } from '../../server/analysis/ranking/formula';
import type { Family } from '../../server/base/protocol/results';
import type { Case } from './corpus';
import { exampleOf, signalsOf, type Example } from './examples';
import type { Measured } from './measure';

const folds = 5;
const iterations = 120;
const penalty = 0.15;

/**
 * These tell where faults tend to lie. A planted one lies where it was put, in code that one test was written for, so
 * planted faults get weights of their own for them, which are thrown away.
 */
const skewedByPlanting: SignalName[] = [
  'rarity',
  'similarTests',
  'alikeBlocks',
  'guiltyFile',
  'sharedWords',
  'invalidations',
];

/** The gradient of the log of the share that the faulty blocks have in the sum of all scores. */
function gradientOf({ values, faulty }: Example, weights: number[]): Float64Array {
  const width = weights.length;
  const gradient = new Float64Array(width);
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
  return gradient;
}

/**
 * Maximum likelihood on one family's bugs with a small L2 penalty, from zero, by resilient gradient steps. All planted
 * faults together count as much as the real bugs.
 */
export function fitWeights(family: Family, real: Example[], planted: Example[]): Weights {
  const names = signalsOf(family);
  const usable = (examples: Example[]) => examples.filter((it) => it.family === family && it.faulty.length > 0);
  const own = (name: SignalName) => skewedByPlanting.indexOf(name);
  const sets = [
    { examples: usable(real), places: Array.from(names.keys()) },
    {
      examples: usable(planted),
      places: names.map((name, column) => (own(name) < 0 ? column : names.length + own(name))),
    },
  ];
  const weights = [...names, ...skewedByPlanting].map(() => 0);
  const steps = weights.map(() => 0.2);
  let previous = [...weights];
  for (let iteration = 0; iteration < iterations && Math.max(...steps.slice(0, names.length)) > 0.005; iteration++) {
    const gradient = weights.map((weight) => -2 * penalty * weight);
    for (const { examples, places } of sets) {
      const [theirs, share] = [places.map((place) => weights[place]), sets[0].examples.length / examples.length];
      for (const example of examples) {
        gradientOf(example, theirs).forEach((slope, column) => (gradient[places[column]] += share * slope));
      }
    }
    gradient.forEach((slope, column) => {
      steps[column] = Math.min(0.5, steps[column]! * (slope * previous[column]! < 0 ? 0.5 : 1.2));
      weights[column]! += Math.sign(slope) * steps[column]!;
    });
    previous = gradient;
  }
  return Object.fromEntries(names.map((name, column) => [name, weights[column]]));
}

/** For each case, weights fitted without its bug, and for each family those fitted to all. One id is one bug. */
export function crossValidate(all: Measured[], planted: Example[]) {
  const bugs = [...new Set(all.map(({ bug }) => bug.id))].sort();
  const examples = all.map((it) => ({ ...exampleOf(it), bug: it.bug, fold: bugs.indexOf(it.bug.id) % folds }));
  const families = [...new Set(examples.map(({ family }) => family))];
  const fitTo = (training: Example[]) => new Map(families.map((it) => [it, fitWeights(it, training, planted)]));
  const without = Array.from({ length: folds }, (_, fold) => fitTo(examples.filter((it) => it.fold !== fold)));
  const heldOut = new Map<Case, { fold: number; weights: Weights }>(
    examples.map(({ bug, fold, family }) => [bug, { fold, weights: without[fold].get(family) }]),
  );
  return { heldOut, whole: fitTo(examples) };
}
