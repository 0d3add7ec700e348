import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FaultlineError } from '../../../server/base/diagnostics/errors';
import { splitPipelineFlags } from '../../../server/components/llvm/pass-sequence';
import { parsePipeline, printPipeline, stepsOf } from '../../../server/components/llvm/pipeline';

const seeded = { seed: 19, numRuns: 300 };
const text = fc.stringMatching(/^[a-z][a-z0-9-]{0,8}(<[a-z0-9;=,()-]{0,12}>)?$/);
const { pipelines } = fc.letrec((tie) => ({
  node: fc.oneof({ maxDepth: 4 }, fc.record({ text }), fc.record({ text, children: tie('pipelines') })),
  pipelines: fc.array(tie('node'), { minLength: 1, maxLength: 4 }),
}));

test('a pipeline survives printing and parsing', () => {
  fc.assert(
    fc.property(pipelines, (pipeline) => void expect(parsePipeline(printPipeline(pipeline))).toEqual(pipeline)),
    seeded,
  );
});

test('steps that stay keep their order, nesting and parameters', () => {
  const described = (steps) => steps.map(({ text, nesting }) => ({ text, nesting }));
  const property = fc.property(pipelines, fc.func(fc.boolean()), (pipeline, stays) => {
    const kept = stepsOf(pipeline).filter(({ id }) => stays(id));
    const printed = printPipeline(pipeline, new Set(kept.map(({ id }) => id)));
    expect(described(stepsOf(parsePipeline(printed)))).toEqual(described(kept));
  });
  fc.assert(property, seeded);
});

test('any text parses, or is refused as bad input', () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom(...'ab,()<>;') }), (noise) => {
    try {
      const printed = printPipeline(parsePipeline(noise));
      expect(printPipeline(parsePipeline(printed))).toBe(printed);
    } catch (error) {
      expect(error).toBeInstanceOf(FaultlineError);
    }
  });
  fc.assert(property, seeded);
});

test('a pass manager with no passes left goes too', () => {
  const pipeline = parsePipeline('function<eager-inv>(sroa<modify-cfg>,loop-mssa(licm<a;b>)),globaldce');
  expect(printPipeline(pipeline, new Set([0, 2]))).toBe('function<eager-inv>(sroa<modify-cfg>),globaldce');
  expect(stepsOf(pipeline)[1]).toEqual({ id: 1, name: 'licm', text: 'licm<a;b>', nesting: ['function', 'loop-mssa'] });
});

test('deep nesting is refused', () => {
  expect(() => parsePipeline('function('.repeat(100_000))).toThrow(/nested more than/);
});

test.each([
  [['-passes=gvn', '-verify-each'], ['gvn'], ['-verify-each']],
  [['--passes', 'gvn'], ['gvn'], []],
  [['-p', 'gvn,dse'], ['gvn,dse'], []],
  [['-Oz', '-print-after-all'], ['default<Oz>'], ['-print-after-all']],
])('%j names its pipeline', (args, pipelines, others) => {
  expect(splitPipelineFlags(args)).toEqual({ pipelines, others });
});
