import { defaultWeights, measureSignals, scoreBlocks } from './formula';
import type { Observations } from './observations';
import { bestFirst, groupBy, stepsOfAll, type Ranking } from './types';

const decayingSum = (scores: number[], count: number) =>
  scores.slice(0, count).reduce((sum, score, place) => sum + score / (place + 1), 0);

export function rankByEvidence(observations: Observations, weights = defaultWeights): Ranking {
  const measured = measureSignals(observations);
  const scores = scoreBlocks(observations, weights, measured);
  const { locations, differences = [] } = observations;
  const order = Array.from(scores.keys()).sort((a, b) => scores[b]! - scores[a]! || a - b);
  const spans = [...groupBy(order, (b) => `${locations[b]!.path}:${locations[b]!.line}`).values()].map(([b]) => ({
    ...locations[b!]!,
    owner: locations[b!]!.function,
    function: locations[b!]!.function.name,
    score: scores[b!]!,
    reasons: [] as string[],
    steps: differences.filter((d) => d.blocks[b!]).map((d) => d.step),
  }));
  return {
    files: bestFirst(
      [...groupBy(spans, (s) => s.path)].map(([path, g]) => ({
        path,
        score: decayingSum(
          g.map((s) => s.score),
          10,
        ),
        steps: stepsOfAll(g),
      })),
    ),
    functions: bestFirst(
      [...groupBy(spans, (s) => s.owner)].map(([owner, g]) => ({
        ...owner,
        score: decayingSum(
          g.map((s) => s.score),
          3,
        ),
        steps: stepsOfAll(g),
        reasons: [],
      })),
    ),
    spans: spans.map(({ path, line, endLine, function: name, score, reasons, steps }) => ({
      path,
      line,
      endLine,
      function: name,
      score,
      reasons,
      steps,
    })),
  };
}
