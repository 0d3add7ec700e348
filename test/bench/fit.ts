import { maxBy, sortBy, sumBy } from 'lodash-es';
import type { SignalName, Weights } from '../../server/analysis/ranking/formula';
import type { Family } from '../../server/base/protocol/results';
import type { Case } from './corpus';
import { allSignals, exampleOf, type Example } from './examples';
import type { Measured } from './measure';

export const folds = 5;
const iterations = 120;
const penalty = 0.15;
/** In the log of the likelihood. A signal that adds less does not pay. */
const leastGain = 3;
/** `witnesses` comes on top, for the builds that cannot invert branches. */
const mostSignals = 15;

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

/** Each example's log of the share that the faulty blocks have in the sum of all scores, and its gradient. */
function likelihoodOf({ values, faulty }: Example, weights: number[]): { value: number; gradient: Float64Array } {
  const width = weights.length;
  const gradient = new Float64Array(width);
  const scores = new Float64Array(values.length / width);
  for (let at = 0, block = 0; block < scores.length; block++) {
    let sum = 0;
    for (let column = 0; column < width; column++) sum += weights[column] * values[at++];
    scores[block] = Math.exp(sum);
  }
  let value = 0;
  const addMean = (blocks: Iterable<number>, times: number) => {
    const sums = new Float64Array(width);
    let total = 0;
    for (const block of blocks) {
      total += scores[block];
      for (let column = 0; column < width; column++) sums[column] += scores[block] * values[block * width + column];
    }
    sums.forEach((sum, column) => (gradient[column] += (times * sum) / total));
    value += times * Math.log(total);
  };
  for (const blocks of faulty) addMean(blocks, 1);
  addMean(scores.keys(), -faulty.length);
  return { value, gradient };
}

/**
 * Maximum likelihood with a small L2 penalty, by resilient gradient steps. All planted faults together count as much as
 * the real bugs. Signals that are `dropped` keep the weight 0.
 */
function fit(names: SignalName[], real: Example[], planted: Example[], dropped: number[], start?: number[]) {
  const own = (name: SignalName) => skewedByPlanting.indexOf(name);
  const sets = [
    { examples: real, places: Array.from(names.keys()) },
    { examples: planted, places: names.map((name, column) => (own(name) < 0 ? column : names.length + own(name))) },
  ];
  const isDropped = (place: number) => dropped.some((column) => sets.some(({ places }) => places[column] === place));
  const weights = [...names, ...skewedByPlanting].map((_, place) => (isDropped(place) ? 0 : (start?.[place] ?? 0)));
  const steps = weights.map((_, place) => (isDropped(place) ? 0 : start ? 0.05 : 0.2));
  let [previous, value] = [weights.map(() => 0), 0];
  for (
    let iteration = 0;
    iteration < (start ? iterations / 8 : iterations) && Math.max(...steps.slice(0, names.length)) > 0.005;
    iteration++
  ) {
    const gradient = weights.map((weight) => -2 * penalty * weight);
    value = -penalty * sumBy(weights, (weight) => weight ** 2);
    for (const { examples, places } of sets) {
      const [theirs, share] = [places.map((place) => weights[place]), real.length / examples.length];
      for (const example of examples) {
        const found = likelihoodOf(example, theirs);
        value += share * found.value;
        found.gradient.forEach((slope, column) => (gradient[places[column]] += share * slope));
      }
    }
    gradient.forEach((slope, column) => {
      steps[column] = Math.min(0.5, steps[column] * (slope * previous[column] < 0 ? 0.5 : 1.2));
      weights[column] += Math.sign(slope) * steps[column];
    });
    previous = gradient;
  }
  return { weights, value, dropped };
}

/** Drops the signal that is missed least, again and again, until few enough are left and each of those pays. */
export function fitWeights(real: Example[], planted: Example[]): Weights {
  const names = allSignals;
  const [own, others] = [real, planted].map((examples) => examples.filter(({ faulty }) => faulty.length > 0));
  const isAbsent = (column: number) =>
    own.every(({ values }) => values.every((it, at) => at % names.length !== column || !it));
  let best = fit(names, own, others, Array.from(names.keys()).filter(isAbsent));
  for (;;) {
    const left = Array.from(names.keys()).filter((column) => !best.dropped.includes(column));
    if (left.length <= 1) break;
    const plainly = (column: number) =>
      sumBy(own, (it) => likelihoodOf(it, best.weights.slice(0, names.length).with(column, 0)).value);
    const candidates = sortBy(left, plainly).slice(-4);
    const next = maxBy(
      candidates.map((column) => fit(names, own, others, [...best.dropped, column], best.weights)),
      'value',
    );
    if (left.length <= mostSignals && best.value - next.value > leastGain) break;
    best = next;
  }
  const { weights } = fit(names, own, others, best.dropped);
  return Object.fromEntries(
    names.flatMap((name, column) => (best.dropped.includes(column) ? [] : [[name, weights[column]]])),
  );
}

/** For each case, the signals and weights that were chosen without its bug, and for each family those chosen with all. One id is one bug. */
export function crossValidate(all: Measured[], planted: Example[]) {
  const bugs = [...new Set(all.map(({ bug }) => bug.id))].sort();
  const examples = all.map((it) => ({ ...exampleOf(it), bug: it.bug, fold: bugs.indexOf(it.bug.id) % folds }));
  const families = [...new Set(examples.map(({ family }) => family))];
  const ofFamily = (family: Family, some: Example[]) => some.filter((it) => it.family === family);
  const fitTo = (training: Example[]) =>
    new Map(families.map((it) => [it, fitWeights(ofFamily(it, training), ofFamily(it, planted))]));
  const without = Array.from({ length: folds }, (_, fold) => fitTo(examples.filter((it) => it.fold !== fold)));
  const heldOut = new Map<Case, { fold: number; weights: Weights }>(
    examples.map(({ bug, fold, family }) => [bug, { fold, weights: without[fold].get(family) }]),
  );
  return { heldOut, whole: fitTo(examples) };
}
