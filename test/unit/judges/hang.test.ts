import { expect, test } from 'vitest';
import { loopIn } from '../../../server/judges/hang';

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
