import type { Observations } from './observations';
import { signals, type Measured } from './signals';

export type Weights = Record<string, number>;
export const defaultWeights: Weights = {
  guilty: 3,
  layer: 2,
  rarity: 0.6,
  witnesses: 2,
  stack: 2,
  change: 1,
  event: 1,
  cure: 1,
  flipRuns: 2,
};

export function measureSignals(observations: Observations): Map<string, Measured> {
  return new Map(
    Object.entries(signals).flatMap(([name, signal]) => {
      const m = signal.measure(observations);
      return m ? [[name, m] as const] : [];
    }),
  );
}

export function scoreBlocks(
  observations: Observations,
  weights = defaultWeights,
  measured = measureSignals(observations),
): Float64Array {
  const scores = new Float64Array(observations.locations.length);
  for (const [name, { values }] of measured) {
    const weight = weights[name] ?? 0;
    for (let block = 0; block < values.length; block++) scores[block]! += weight * values[block]!;
  }
  const best = scores.reduce((a, b) => Math.max(a, b), -Infinity);
  return scores.map((score) => Math.exp(score - best));
}
