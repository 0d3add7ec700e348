// Ranking signals from the compiler's code itself.
import type { Location } from '../../../toolchain/coverage/types';
import { knowsMaker, type Observations } from '../observations';
import { byFunction, nearMarks, valuesOf, type Mark, type Signal } from './signal';
import { onlyChecks } from './verifier';

const isHeader = ({ path }: Location) => path.endsWith('.h');

/** Support code and headers only pass the blame on. */
export const decides = ({ layers, locations }: Observations, block: number) =>
  layers[block]! > 0 && !isHeader(locations[block]!);

// Headers hold mostly accessors.
const headerShare = 0.7;

export const layer: Signal = (observations) => {
  const { layers, locations } = observations;
  const isCheck = onlyChecks(observations);
  const share = (block: number) => (isHeader(locations[block]!) ? headerShare : 1);
  return { values: valuesOf(layers.length, (block) => (isCheck(block) ? 0 : layers[block]! * share(block))) };
};

/** More lines have more room for a fault. */
export const blockSize: Signal = ({ locations }) => ({
  values: valuesOf(locations.length, (block) => Math.log(locations[block]!.endLine - locations[block]!.line + 1)),
});

/** A fault in the handling of `select` or `nsw` tends to lie in code that names them. */
export const sharedWords: Signal = ({ locations, source }) =>
  source && byFunction(locations, (owner) => Math.log1p(source.sharedWords.get(owner) ?? 0));

/**
 * A function that returns nothing works by changing state. A crash mostly trips on state that was left wrong, while
 * wrong code mostly follows from a wrong answer.
 */
export const procedures: Signal = ({ locations, source, kind }) => {
  const sign = kind === 'miscompilation' ? -1 : 1;
  return source && byFunction(locations, (owner) => (source.procedures.has(owner) ? sign : 0));
};

const halfwayLines = 5;

/** A stale analysis crashes far from the pass that left it so. The missing call belongs near those that are there. */
export const invalidations: Signal = (observations) => {
  const { source, kind, counts } = observations;
  if (!source || kind !== 'crash' || knowsMaker(observations)) return undefined;
  const reasons: Mark['reasons'] = ['drops cached analysis results', 'this function drops cached analysis results'];
  const calls = Array.from(counts.keys()).filter((block) => source.invalidations[block]);
  const marks = calls.map((block) => ({ block, strength: 1, reasons }));
  return nearMarks(observations, marks, halfwayLines);
};

/** An assertion shows a fault, and is seldom the fault. */
export const assertions: Signal = ({ source }) => source && { values: new Float32Array(source.assertions) };
