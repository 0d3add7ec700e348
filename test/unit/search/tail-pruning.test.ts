import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { firstFailing } from '../../../server/analysis/search/first-failing';
import { pruneAtRandom, testEachStep } from '../../../server/analysis/search/paper-variants';
import { pruneFromTail } from '../../../server/analysis/search/tail-pruning';
import { Random } from '../../../server/base/random';

const seeded = { seed: 19, numRuns: 200 };
const range = (count) => Array.from({ length: count }, (_, step) => step);

/** A compile that needs all of `necessary` to fail, and goes wrong in another way without one of `structural`. */
const bugs = fc.integer({ min: 1, max: 120 }).chain((count) =>
  fc.record({
    steps: fc.constant(range(count)),
    necessary: fc.subarray(range(count), { maxLength: Math.min(count, 8) }),
    structural: fc.subarray(range(count), { maxLength: Math.min(count, 2) }),
  }),
);

const compilerWith =
  ({ necessary, structural }) =>
  async (steps) => {
    if (!structural.every((step) => steps.includes(step))) return 'other';
    return necessary.every((step) => steps.includes(step)) ? 'fail' : 'pass';
  };

describe.each([
  ['tail pruning', (steps, trial) => pruneFromTail(steps, trial)],
  ['tail pruning that looks ahead', (steps, trial) => pruneFromTail(steps, trial, { jobs: 2 })],
  [
    'tail pruning that takes the wrong steps for idle',
    (steps, trial) => pruneFromTail(steps, trial, { jobs: 3, idle: steps.filter((step) => step % 4 !== 1) }),
  ],
  ['random order', (steps, trial) => pruneAtRandom(steps, trial, new Random(1))],
])('%s', (_, search) => {
  test('keeps every necessary step and no other, and calls causal only those whose removal passes', async () => {
    const property = fc.asyncProperty(bugs, async (bug) => {
      const { kept, causal } = await search(bug.steps, compilerWith(bug));
      expect(kept).toEqual(bug.steps.filter((step) => bug.necessary.includes(step) || bug.structural.includes(step)));
      expect(causal.map(({ step }) => step)).toEqual(bug.necessary.filter((step) => !bug.structural.includes(step)));
    });
    await fc.assert(property, seeded);
  });

  test('ends with a failing sequence however the compiler behaves', async () => {
    const outcomes = fc.func(fc.constantFrom('fail', 'pass', 'other'));
    const property = fc.asyncProperty(fc.integer({ min: 1, max: 30 }), outcomes, async (count, outcomeOf) => {
      const trial = async (steps) => (steps.length === count ? 'fail' : outcomeOf(steps.join()));
      expect(await trial((await search(range(count), trial)).kept)).toBe('fail');
    });
    await fc.assert(property, seeded);
  });
});

test('when a step is judged, only steps that are needed follow it', async () => {
  const property = fc.asyncProperty(bugs, fc.subarray(range(120)), async (bug, idle) => {
    const { kept, causal } = await pruneFromTail(bug.steps, compilerWith(bug), { idle });
    for (const { step, sequence } of causal) {
      expect(sequence.filter((id) => id > step)).toEqual(kept.filter((id) => id > step));
    }
  });
  await fc.assert(property, seeded);
});

test('one cause among 128 steps takes one or two trials for each halving', async () => {
  let trials = 0;
  const compile = compilerWith({ necessary: [77], structural: [] });
  await pruneFromTail(range(128), (steps) => (trials++, compile(steps)));
  expect(trials).toBe(11);
});

test('knowing the idle steps saves trials where many steps are causal', async () => {
  const compile = compilerWith({ necessary: [8, 20, 28, 40, 44, 56, 72, 84], structural: [] });
  const trialsWith = async (idle) => {
    let trials = 0;
    await pruneFromTail(range(100), (steps) => (trials++, compile(steps)), { idle });
    return trials;
  };
  // One for each of the 25 active steps, and one more for each causal one.
  expect(await trialsWith(range(100).filter((step) => step % 4 !== 0))).toBe(33);
  expect(await trialsWith([])).toBeGreaterThan(45);
});

test('the result is the same at any number of jobs, in whatever order the trials end', async () => {
  const outcomes = fc.func(fc.constantFrom('fail', 'pass', 'other'));
  const property = fc.asyncProperty(fc.scheduler(), outcomes, fc.subarray(range(30)), async (order, of, idle) => {
    const trial = async (steps) => of(steps.join());
    const together = pruneFromTail(range(30), order.scheduleFunction(trial), { jobs: 4, idle });
    expect(await order.waitFor(together)).toEqual(await pruneFromTail(range(30), trial, { idle }));
  });
  await fc.assert(property, { ...seeded, numRuns: 50 });
});

test('an error in a trial that was started early, and is never needed, does not end the search', async () => {
  const compile = compilerWith({ necessary: [0], structural: [] });
  const trial = (steps) => (steps.join() === '0,1,2' ? Promise.reject(new Error('Needless')) : compile(steps));
  expect((await pruneFromTail(range(4), trial, { jobs: 2 })).kept).toEqual([0]);
});

test('noDel finds the causal steps and deletes none', async () => {
  const { kept, causal } = await testEachStep(range(6), compilerWith({ necessary: [1, 4], structural: [] }));
  expect(kept).toEqual(range(6));
  expect(causal).toEqual([1, 4].map((step) => ({ step, sequence: range(6) })));
});

test('firstFailing finds the threshold under any bound', async () => {
  const property = fc.asyncProperty(fc.integer({ min: 1, max: 5000 }), fc.nat(5000), async (threshold, slack) => {
    expect(await firstFailing(threshold + slack, async (count) => count >= threshold)).toBe(threshold);
  });
  await fc.assert(property, seeded);
});
