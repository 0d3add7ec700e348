import fc from 'fast-check';
import { expect, it } from 'vitest';
import { bands, matches, mostTelling, numbered, placeLabels, tally, zoomed } from '../../../webview/layout';
import { step } from '../extension/sample-report';

it('joins neighbours in one pass manager, but not across its parents', () => {
  const nestings = [[], ['function'], ['function', 'loop'], ['function', 'loop'], ['cgscc', 'loop'], ['function']];
  expect(bands(nestings.map((nesting) => ({ nesting })))).toEqual([
    { name: 'function', depth: 0, start: 1, end: 4 },
    { name: 'loop', depth: 1, start: 2, end: 4 },
    { name: 'cgscc', depth: 0, start: 4, end: 5 },
    { name: 'loop', depth: 1, start: 4, end: 5 },
    { name: 'function', depth: 0, start: 5, end: 6 },
  ]);
});

it('always places the first label, and never lets two overlap or leave the chart', () => {
  const label = fc.record({ x: fc.nat(400), width: fc.integer({ min: 10, max: 200 }) });
  const property = fc.property(fc.array(label, { minLength: 1 }), (labels) => {
    const placed = placeLabels(labels, 2, 400);
    expect(placed[0]).toMatchObject(labels[0]!);
    for (const one of placed) {
      expect(one.left >= 0 && one.left + one.width <= 400).toBe(true);
      const neighbours = placed.filter((other) => other !== one && other.lane === one.lane);
      expect(neighbours.every(({ left, width }) => left >= one.left + one.width || left + width <= one.left)).toBe(
        true,
      );
    }
  });
  fc.assert(property);
});

it('opens on the guilty step, even where the failure shows later', () => {
  const rows = numbered([step(4, 'sroa', 'preparing'), step(5, 'gvn', 'guilty'), step(6, 'licm', 'pruned')]);
  expect(mostTelling(rows, 6)?.name).toBe('gvn');
  expect(tally(rows)).toBe('3 steps: 1 guilty, 1 preparing, 1 pruned');
});

it.each([
  ['guilty', ['indvars']],
  ['llvm::IndVarSimplifyPass', ['indvars']],
  ['EarlyCSE', ['early-cse']],
  ['loop-mssa', ['indvars']],
  ['function pruned', ['early-cse']],
  ['', ['early-cse', 'indvars']],
])('searches for "%s"', (search, found) => {
  const indvars = { ...step(2, 'indvars', 'guilty', ['function', 'loop-mssa']), className: 'IndVarSimplifyPass' };
  const rows = numbered([step(1, 'early-cse', 'pruned', ['function']), indvars]);
  expect(rows.filter((row) => matches(row, search)).map(({ name }) => name)).toEqual(found);
});

it('zooms into what is in sight, wherever the chosen step is', () => {
  expect(zoomed([0.5, 1], 0.25, 0.1)).toEqual([0.625, 0.875]);
  expect(zoomed([0.5, 1], 0.25, 1)).toEqual([0.75, 1]);
});
