import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TestCoverage } from '../../../server/coverage/test-coverage';

test('the stored rows say which tests reach each block, in whatever order the tests ended', () => {
  const tests = fc.array(fc.uniqueArray(fc.nat(40)), { minLength: 1, maxLength: 70, size: 'max' });
  const isKept = (reached) => {
    const coverage = TestCoverage.forTests(reached.length);
    for (const [test, blocks] of [...reached.entries()].reverse()) coverage.add(test, blocks);
    const stored = TestCoverage.fromBytes(coverage.toBytes());
    expect(stored.tests).toBe(reached.length);
    for (const block of [0, 7, 40, 5000]) {
      const row = stored.rowsOf([1, block]).subarray(Math.ceil(reached.length / 32));
      const bits = reached.map((_, test) => Boolean(row[test >> 5] & (1 << test)));
      expect(bits).toEqual(reached.map((blocks) => blocks.includes(block)));
    }
  };
  fc.assert(fc.property(tests, isKept), { seed: 1 });
});
