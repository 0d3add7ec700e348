import fc from 'fast-check';
import { expect, test } from 'vitest';
import { TestCoverage } from '../../../server/toolchain/coverage/test-coverage';
import { TestRows } from '../../../server/toolchain/coverage/test-rows';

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
    const asked = [0, 7, 40, 5000];
    const rows = new TestRows(stored.rowsOf(asked), asked.length);
    const reaching = asked.map((block) => [...reached.keys()].filter((test) => reached[test].includes(block)));
    expect([...rows.counts()]).toEqual(reaching.map(({ length }) => length));
    const last = reached.length - 1;
    expect([...rows.counts([last])]).toEqual(reaching.map((tests) => Number(tests.includes(last))));
    const ofSeven = rows.totals(Float32Array.of(0, 3, 0, 1)).subarray(0, reached.length);
    expect([...ofSeven]).toEqual(reached.map((blocks) => (blocks.includes(7) ? 3 : 0)));
    expect(new Set(rows.keys()).size).toBe(new Set(reaching.map(String)).size);
  };
  fc.assert(fc.property(tests, isKept), { seed: 1 });
});
