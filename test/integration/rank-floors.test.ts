import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isolate } from '../../server/operations/isolate';

const host = { signal: new AbortController().signal, progress() {}, log() {} };

// Faults of LLVM 19's InstCombine: the function, and a line of it that is wrong.
test.each([
  ['zero-count.ll', 'foldSelectCttzCtlz', 'II->setArgOperand(1, ConstantInt::getTrue'],
  ['finite-difference.ll', 'foldFCmpFSubIntoFCmp', 'CI.replaceOperand(I, 0, X)'],
  ['same-offset.ll', 'InstCombinerImpl::foldGEPICmp', 'if (IndicesTheSame &&'],
  ['nested-sign.ll', 'InstCombinerImpl::visitCallInst', 'm_Intrinsic<Intrinsic::copysign>(m_Value(), m_Value(X))'],
])('%s ranks %s first, and its line in the first two', async (file, name, wrongLine) => {
  const request = { source: { path: join('test/fixtures/ranks', file) }, args: ['-passes=instcombine'], budget: 100 };
  const { functions, spans, toolchain, confidence } = await isolate(request, host);
  const faulty = functions.find((it) => it.name === name);
  const lines = readFileSync(join(toolchain.sourceRoot, faulty.path), 'utf8').split('\n');
  const line = 1 + lines.findIndex((text, at) => at >= faulty.line && text.includes(wrongLine));
  const hit = spans.find((it) => it.path === faulty.path && it.line - 3 <= line && line <= it.endLine + 3);
  expect(functions[0]).toBe(faulty);
  expect(spans.slice(0, 2)).toContain(hit);
  expect(confidence.firstFunction).toBeGreaterThan(0.6);
});
