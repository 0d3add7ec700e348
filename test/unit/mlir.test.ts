import fc from 'fast-check';
import { expect, test } from 'vitest';
import { minimise } from '../../server/components/mlir/edits';
import { attemptsIn } from '../../server/components/mlir/patterns';
import { pipelineOf } from '../../server/components/mlir/pipeline';
import { withExpectedErrors } from '../../server/components/mlir/write-test';

const { list } = fc.letrec((tie) => ({
  element: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom('cse', 'inline{default-pipeline=any(cse,sccp)}', 'a{text="},("}'),
    tie('list').map((inner) => `func.func(${inner})`),
  ),
  list: fc.array(tie('element'), { minLength: 1, maxLength: 3 }).map((elements) => elements.join()),
}));

test('a pipeline is written back as it was, and with any of its passes alone', () => {
  const roundTrips = (inner) => {
    const flag = `--pass-pipeline=builtin.module(${inner})`;
    const { steps, flagsFor } = pipelineOf(['--split-input-file', flag], () => false);
    expect(flagsFor(undefined)).toEqual(['--split-input-file', flag]);
    expect(flagsFor([])).toEqual(['--split-input-file']);
    for (const { id, nesting, text } of steps.slice(2))
      expect(flagsFor([id])[1]).toBe(`--pass-pipeline=${[...nesting, text].join('(')}${')'.repeat(nesting.length)}`);
  };
  fc.assert(fc.property(list, roundTrips), { seed: 1, numRuns: 50 });
});

test('reducing keeps just the operations that are needed, with those that enclose them', async () => {
  const functionOf = (name) =>
    `func.func @${name}() {\n  test.${name}1\n    : i32\n  scf.if %c {\n    test.${name}2\n  } else {\n    test.${name}3\n  }\n}\n`;
  const all = ['a', 'b', 'c'].flatMap((name) => [1, 2, 3].map((number) => `test.${name}${number}`));
  const keeps = async (needed) => {
    const left = await minimise(['a', 'b', 'c'].map(functionOf).join(''), async (text) =>
      needed.every((it) => text.includes(it)),
    );
    expect(left.match(/test\.\w+/g)).toEqual(needed);
    expect(left.split('{').length).toBe(left.split('}').length);
  };
  await fc.assert(fc.asyncProperty(fc.subarray(all, { minLength: 1 }), keeps), { seed: 1, numRuns: 30 });
});

test('the pattern that did not return is told from those that did', () => {
  const log = `Processing operation : 'a.b'(0x1) {\nTrying to match "One"\n"One" result 0\nProcessing operation : 'c.d'(0x2) {\nTrying to match "Two"\n`;
  expect(attemptsIn(log)).toEqual([
    { pattern: 'One', operation: 'a.b', applied: false },
    { pattern: 'Two', operation: 'c.d' },
  ]);
});

test('an error is expected above its line', () => {
  const printed = "a.mlir:2:3: error: 'a.b' op needs a rank\na.mlir:2:3: note: see current operation: x\n";
  expect(withExpectedErrors('x {\n  a.b\n}', printed)).toBe(
    "x {\n  // expected-error @below {{'a.b' op needs a rank}}\n  a.b\n}",
  );
});
