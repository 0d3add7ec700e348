import { expect, test } from 'vitest';
import { parsePipeline, printPipeline, stepsOf } from '../../../server/components/llvm/pipeline';
import { idleStepsIn, withMarkers } from '../../../server/components/llvm-opt/idle-steps';

const pipeline = parsePipeline('ipsccp,function(sroa,loop-mssa(licm))');
const steps = stepsOf(pipeline);

test('each step is preceded by its id, in passes of its own unit', () => {
  expect(
    printPipeline(withMarkers(pipeline, steps))
      .replace(/require<no-op-(\w)\w*>/g, '1$1')
      .replace(/no-op-(\w)\w*/g, '0$1'),
  ).toBe('1m,0m,0m,ipsccp,function(1f,0f,1f,sroa,loop-mssa(1l,1l,0l,licm))');
});

const marker = (bits, unit) =>
  [...bits].map((bit) =>
    bit === '1'
      ? `Running pass: RequireAnalysisPass<llvm::NoOp${unit}Analysis, llvm::${unit}> on f`
      : `Running pass: NoOp${unit}Pass on f`,
  );
const [ipsccp, sroa, licm] = [marker('100', 'Module'), marker('101', 'Function'), marker('110', 'Loop')];
const invalidated = (unit) => `Invalidating analysis: NoOp${unit}Analysis on f`;

test.each([
  ['a step that invalidates the analysis is active', [ipsccp, sroa, invalidated('Function'), licm], [0]],
  ['a change in any function counts', [ipsccp, sroa, sroa, invalidated('Function'), licm], [0]],
  ['the end of a pass manager is no change', [ipsccp, sroa, licm, invalidated('Function'), sroa], [0, 2]],
  ['deleting a loop is a change', [ipsccp, sroa, licm, 'Clearing all analysis results for: <loop>', sroa], [0]],
  ['the last step may have crashed, and later ones never ran', [ipsccp, sroa], [0, 2]],
  ['no trace says nothing', ['opt: unknown pass name'], []],
])('%s', (_, lines, idle) => {
  expect(idleStepsIn(lines.flat().join('\n'), steps)).toEqual(idle);
});
