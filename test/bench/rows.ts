import { rankBlocks, rankByEvidence } from '../../server/analysis/ranking/default-ranker';
import type { Observations } from '../../server/analysis/ranking/observations';
import { bestFirst, groupBy, type Ranking } from '../../server/analysis/ranking/types';
import type { Location } from '../../server/toolchain/coverage/types';

type Ranker = (observations: Observations) => Ranking;

const without = (change: (observations: Observations) => Partial<Observations>): Ranker => {
  return (observations) => rankByEvidence({ ...observations, ...change(observations) });
};

/** Rankers that need only the stored evidence. The flips in it were chosen with the help of every source. */
export const rescoredRows: Record<string, Ranker> = {
  'without differences': without(() => ({ differences: undefined })),
  'without the wrong change': without(() => ({ wrongChange: undefined, rejectedOrigin: undefined })),
  'without rarity': without(() => ({ rarity: undefined })),
  'without crash and hang stacks': without(() => ({ stacks: undefined })),
  'without source text': without(() => ({ source: undefined })),
  'without layers': without(({ layers }) => ({ layers: layers.map(() => 1) })),
  'without flips': without(() => ({ flips: undefined })),

  'crash stack alone': (observations) => {
    const scores = new Float64Array(observations.locations.length);
    const frames = observations.kind === 'crash' ? (observations.stacks?.[0] ?? []) : [];
    frames.forEach((block, depth) => (scores[block] ||= 0.25 ** depth));
    return rankBlocks(observations, scores);
  },

  'most coverage': ({ locations, counts, layers }) => {
    const inPasses = locations.filter((_, block) => block < counts.length && layers[block] === 1);
    const sizes = <K>(keyOf: (location: Location) => K) => [...groupBy(inPasses, keyOf)];
    return {
      files: bestFirst(sizes((it) => it.path).map(([path, { length }]) => ({ path, score: length, steps: [] }))),
      functions: bestFirst(
        sizes((it) => it.function).map(([owner, { length }]) => ({ ...owner, score: length, steps: [], reasons: [] })),
      ),
      spans: [],
    };
  },
};
