import { expect, it } from 'vitest';
import { layOutHeat } from '../../../extension/results/heat-layout';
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

it('keeps the rank of a line under a filter, and gives it the heat of its place there', () => {
  const ranked = new Ranking(report, { amount: 10, step: 1 }).spans;
  expect(ranked).toMatchObject([
    { line: 1, rank: 1, shownRank: 1 },
    { line: 4, rank: 4, shownRank: 2 },
  ]);
});

it('puts a suspect on its deciding line, and has one for each such line', () => {
  const deciding = spans.map((each) => ({ ...each, decidingLine: each.path === 'b' ? 9 : undefined }));
  expect(new Ranking(sampleReport({ spans: deciding }), { amount: 10 }).hot).toMatchObject([
    { line: 9, rank: 1 },
    { line: 4, rank: 2 },
  ]);
});

it('colours the heat lines of the best suspects, and only the conditions of the next', () => {
  const hot = [
    { ...span('a', 1, 9), endLine: 5, decidingLine: 5, heatLines: [2, 5, 6] },
    ...[8, 7].map((score) => span('b', score, score)),
    { ...span('a', 7, 1), endLine: 11, decidingLine: 8, condition: 'd(e, f)', heatLines: [7, 8, 9, 11] },
  ];
  const heat = layOutHeat(new Ranking(sampleReport({ spans: hot }), { amount: 9 }).hotIn('a'), (line) => line, 11);
  expect(Object.fromEntries([...heat].map(([line, { level }]) => [line, level]))).toEqual({
    2: 4,
    5: 4,
    6: 4,
    8: 3,
    9: 3,
  });
});

it('tells overloads apart by their lines', () => {
  const overload = { ...span('b', 2, 5), endLine: 3, name: 'fold' };
  expect(new Ranking(report, { amount: 1 }).spansOf(overload).map(({ line }) => line)).toEqual([2, 3]);
});

it('grades heat by rank', () => {
  expect([1, 3, 4, 10, 11, 25, 26].map(heatLevel)).toEqual([4, 4, 3, 3, 2, 2, 1]);
});

it("sends the panel each step's functions with their lines, and where edits have moved those", async () => {
  const functions = [{ ...span('b', 1, 9, [1, 2]), endLine: 3, name: 'fold' }];
  const reasons = ['It is near the branch at line 3, and not Other.cpp:3'];
  const edited = { ...report, functions, spans: report.spans.map((each) => ({ ...each, reasons })) };
  const source = { path: 'b', drift: 'edited', lines: ['', ' one', 'two', 'three'], now: (line) => line + 1 };
  const shown = await panelReport({ id: 'run', report: edited, status: 'finished', roots: [] }, {}, async () => source);
  expect(shown.functions).toMatchObject([{ name: 'fold', lines: ['one', 'two'].map((code) => ({ code })) }]);
  expect(shown.functions[0]!.lines[0]!.reasons).toEqual(['It is near the branch at line 4, and not Other.cpp:3']);
  expect(shown.stepFunctions[2]![0]!.lines.map(({ rank }) => rank)).toEqual([2, 2]);
  expect(shown.moved).toEqual({ 'b:1': 2, 'b:2': 3, 'b:3': 4 });
  expect(shown.missing).toBe('source');
});
