import { expect, it } from 'vitest';
import { panelReport } from '../../../extension/results/panel-report';
import { heatLevel, Ranking } from '../../../extension/results/ranking';
import { sampleReport, span } from './sample-report';

const spans = [span('b', 1, 9, [1]), span('b', 2, 5), span('b', 3, 5), span('a', 4, 1, [1, 2])];
const files = ['a', 'b'].map((path, index) => ({ path, score: 2 - index, steps: [1, 2] }));
const report = sampleReport({ spans, files });

it('gives equal scores the same rank', () => {
  const ranked = new Ranking(report, { amount: 10 }).spans;
  expect(ranked.map(({ rank, tied }) => `${rank}+${tied}`)).toEqual(['1+0', '2+1', '2+1', '4+0']);
});

it('ranks afresh within one step', () => {
  const ranked = new Ranking(report, { amount: 10, step: 1 }).spans;
  expect(ranked.map(({ line, rank }) => ({ line, rank }))).toEqual([
    { line: 1, rank: 1 },
    { line: 4, rank: 2 },
  ]);
});

it('starts in the best file, and gives it heat however little is shown', () => {
  const ranking = new Ranking(report, { amount: 1 });
  expect(ranking.start?.line).toBe(4);
  expect(ranking.hot.map(({ line }) => line)).toEqual([1, 4]);
});

it('tells overloads apart by their lines', () => {
  const overload = { ...span('b', 2, 5), endLine: 3, name: 'fold' };
  expect(new Ranking(report, { amount: 1 }).spansOf(overload).map(({ line }) => line)).toEqual([2, 3]);
});

it('grades heat by rank', () => {
  expect([1, 3, 4, 10, 11, 25, 26].map(heatLevel)).toEqual([4, 4, 3, 3, 2, 2, 1]);
});

it("sends the panel each causal step's suspects, and says that their source is missing", () => {
  const shown = panelReport({ id: 'run', report, status: 'finished', roots: [] });
  expect(shown.suspects[1]!.map(({ rank }) => rank)).toEqual([1, 4]);
  expect(shown.missing).toBe('source');
});
