import { scoreBlocks, SignalMeter, signalNames } from '../../server/analysis/ranking/formula';
import type { Family } from '../../server/base/protocol/results';
import type { Measured } from './measure';
import { faultsOf, levels } from './scoring';

/** One bug, as the fit sees it. */
export interface Example {
  family: Family;
  /** A row of signal values for each block. */
  values: Float32Array;
  /** For each level whose fault the failing run reaches, its rows. */
  faulty: number[][];
}

export const familyOf = ({ bug }: Measured): Family => (bug.request.compiler === 'gcc' ? 'gcc' : 'llvm');

/** Any may be chosen. */
export const allSignals = signalNames();

/** Innocent blocks that the product's weights score lower, where the best has 1, are left out to save time. */
const leastScore = 1e-4;

export function exampleOf(measured: Measured): Example {
  const { bug, observations } = measured;
  const family = familyOf(measured);
  if (!observations) return { family, values: new Float32Array(), faulty: [] };
  const scores = scoreBlocks(observations, new SignalMeter(observations).measure());
  const signals = new SignalMeter({
    ...observations,
    weights: Object.fromEntries(allSignals.map((name) => [name, 0])),
  }).measure();
  const faults = faultsOf(bug.fix);
  const isFaulty = (block: number, level: (typeof levels)[number]) => {
    const location = observations.locations[block];
    return faults[level].some((matches) => matches({ ...location, name: location.function.name }));
  };
  const blocks = Array.from(observations.counts.keys()).filter(
    (block) => scores[block] >= leastScore || isFaulty(block, 'function') || isFaulty(block, 'line'),
  );
  const columns = allSignals.map((name) => signals.get(name)?.values);
  const values = Float32Array.from(blocks.flatMap((block) => columns.map((column) => column?.[block] ?? 0)));
  const faulty = levels.map((level) => Array.from(blocks.keys()).filter((row) => isFaulty(blocks[row], level)));
  return { family, values, faulty: faulty.filter(({ length }) => length > 0) };
}
