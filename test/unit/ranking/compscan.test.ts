import { expect, test } from 'vitest';
import {
  compscanScores,
  metallaxisScores,
  ochiaiScores,
  rankStatements,
} from '../../../server/analysis/ranking/compscan';
import { BlockSet } from '../../../server/toolchain/coverage/block-set';

// Statements 1 to 3 are f in a.cpp, 4 and 5 are g in b.cpp, and 6 is h in b.cpp.
const f = { name: 'f', path: 'a.cpp', line: 1, endLine: 3 };
const g = { name: 'g', path: 'b.cpp', line: 4, endLine: 5 };
const h = { name: 'h', path: 'b.cpp', line: 6, endLine: 6 };
const locate = (line) => {
  const owner = [f, g, h].find(({ endLine }) => line <= endLine);
  return { path: owner.path, line, endLine: line, function: owner };
};

const run = (...blocks) => new BlockSet(Uint32Array.from(blocks));

// Without step 0, statements 2 to 4 stop running and 6 starts: a difference of 4. Without step 1, 4 and 5 stop: 2.
const mutants = [
  { step: 0, name: 'first', failing: run(1, 2, 3, 4), passing: run(1, 6) },
  { step: 1, name: 'second', failing: run(1, 2, 4, 5), passing: run(1, 2) },
];
const plain = (scores) => Object.fromEntries([...scores].map(([statement, { score }]) => [statement, score]));

test('equation 2 gives each statement the best 1/|diff| of its steps', () => {
  const scores = compscanScores(mutants);
  expect(plain(scores)).toEqual({ 2: 1 / 4, 3: 1 / 4, 4: 1 / 2, 5: 1 / 2, 6: 1 / 4 });
  expect(scores.get(4).steps).toEqual([0, 1]);
});

test('Rank-Sum weighs the statements of a file or function by their rank', () => {
  const { files, functions, spans } = rankStatements(compscanScores(mutants), [1, 2, 3, 4, 5, 6], locate);
  // b.cpp: (3 · 1/2 + 2 · 1/2 + 1 · 1/4) / 6.   a.cpp: (3 · 1/4 + 2 · 1/4 + 1 · 0) / 6.
  expect(files).toMatchObject([
    { path: 'b.cpp', score: expect.closeTo(11 / 24, 10) },
    { path: 'a.cpp', score: expect.closeTo(5 / 24, 10) },
  ]);
  expect(functions).toMatchObject([
    { name: 'g', score: 1 / 2 },
    { name: 'h', score: 1 / 4 },
    { name: 'f', score: expect.closeTo(5 / 24, 10) },
  ]);
  expect(spans.map(({ line }) => line)).toEqual([4, 5, 2, 3, 6]);
});

test('the mbfl variant ignores the size of a difference', () => {
  expect(plain(metallaxisScores(mutants))).toEqual({ 2: 1, 3: 1, 4: 1, 5: 1, 6: 1 });
});

test('the sbfl variant is Ochiai over the runs before and after each removal', () => {
  const scores = ochiaiScores(
    mutants.map((it) => it.failing),
    mutants.map((it) => it.passing),
  );
  expect(plain(scores)).toEqual({
    1: 2 / Math.sqrt(8),
    2: 2 / Math.sqrt(6),
    3: 1 / Math.sqrt(2),
    4: 1,
    5: 1 / Math.sqrt(2),
  });
});
