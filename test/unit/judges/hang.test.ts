import { expect, test } from 'vitest';
import { loopIn } from '../../../server/analysis/hangs/loop';
import { detectHang } from '../../../server/analysis/judges/hang';

const samples = (...stacks) =>
  stacks.map((stack, time) => ({
    time,
    frames: stack
      .split(' ')
      .filter(Boolean)
      .map((name) => ({ function: name })),
  }));
const under = 'spin FoldPass::run PassManager::run';

test('names the innermost function that the latest samples share, its pass, and since when', () => {
  const looping = [`a ${under}`, `b c ${under}`, '', `a ${under}`];
  const found = loopIn(
    samples('parse read main', 'x OtherPass::run PassManager::run', ...looping, ...looping, ...looping),
  );
  expect(found).toEqual({ function: 'spin', place: 'spin of FoldPass', since: 1 });
});

test('a compile that goes from pass to pass has no loop', () => {
  const passes = Array.from({ length: 12 }, (_, at) => `work${at} P${at}Pass::run PassManager::run`);
  expect(loopIn(samples(...passes))).toBeUndefined();
});

test('a part of the input is measured for fewer blocks, but still long enough to settle', async () => {
  const compilation = { compile: async () => ({ process: { milliseconds: 1 }, coverage: { timing: { end: 5e6 } } }) };
  const stopped = { process: { stopped: 'time' }, sampled: () => [] };
  const { judge } = await detectHang(compilation, stopped, { timeoutSeconds: 10 });
  expect([judge, judge.forPart(0.1), judge.forPart(0.001)].map((it) => it.blockLimit)).toEqual([1e9, 1e8, 12e6]);
});
