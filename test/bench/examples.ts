import { scoreBlocks, SignalMeter, signalNames } from '../../server/analysis/ranking/formula';
import type { Family } from '../../server/base/protocol/results';
import { componentsOf } from '../../server/components';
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

/** The signals that the family's components weigh. */
export const signalsOf = (family: Family) => signalNames(componentsOf(family)[0].weights);

/** `leastScore` leaves out innocent blocks that the product's weights score lower, where the best has 1. */
export function exampleOf(measured: Measured, leastScore = 0): Example {
  const { bug, observations } = measured;
  const family = familyOf(measured);
  if (!observations) return { family, values: new Float32Array(), faulty: [] };
  const signals = new SignalMeter(observations).measure();
  const scores = scoreBlocks(observations, signals);
  const faults = faultsOf(bug.fix);
  const isFaulty = (block: number, level: (typeof levels)[number]) => {
    const location = observations.locations[block];
    return faults[level].some((matches) => matches({ ...location, name: location.function.name }));
  };
  const blocks = Array.from(observations.counts.keys()).filter(
    (block) => scores[block] >= leastScore || isFaulty(block, 'function') || isFaulty(block, 'line'),
  );
  const columns = signalsOf(family).map((name) => signals.get(name)?.values);
  const values = Float32Array.from(blocks.flatMap((block) => columns.map((column) => column?.[block] ?? 0)));
  const faulty = levels.map((level) => Array.from(blocks.keys()).filter((row) => isFaulty(blocks[row], level)));
  return { family, values, faulty: faulty.filter(({ length }) => length > 0) };
}
