import { expect, test } from 'vitest';
import { scoreCase, summarise } from '../../bench/scoring';

const fix = { files: ['b'], functions: { b: ['fold'] }, lines: { b: [100] } };
const span = (path, line, endLine, score) => ({ path, line, endLine, score });

test('a faulty entry goes behind the innocent ones with its score', () => {
  const files = [
    { path: 'b', score: 1 },
    { path: 'a', score: 1 },
    { path: 'c', score: 0.5 },
  ];
  expect(scoreCase({ files }, fix).file.first).toBe(2);
});

test('functions match by file and unqualified name', () => {
  const functions = [
    { path: 'a', name: 'fold', score: 3 },
    { path: 'b', name: 'Pass::fold', score: 2 },
  ];
  expect(scoreCase({ functions }, fix).function.first).toBe(2);
});

test('a span hits within three lines, and takes a place for each five of its own', () => {
  const spans = [span('a', 1, 11, 3), span('b', 104, 104, 2), span('b', 95, 97, 1)];
  expect(scoreCase({ spans }, fix).line.first).toBe(5);
});

test('a case that is not isolated is a miss, and one without ground truth is left out', () => {
  const ranks = scoreCase(undefined, { ...fix, lines: {} });
  expect(ranks.line).toBeUndefined();
  expect(summarise([ranks.file, { first: 2, each: [2, 6] }])).toEqual({
    cases: 2,
    top: [0, 50, 50, 50],
    meanFirstRank: 2,
    meanAverageRank: 4,
    misses: 1,
  });
});
