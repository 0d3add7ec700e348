import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { isolateReport, projectRoot, temporaryFolder } from '../support/cli';
import { useOwnToolchain } from '../support/own-toolchain';

/** MSP430 is LLVM's smallest target. */
const env = useOwnToolchain('back-end', 'CodeGen,MSP430');

async function isolate(name, text) {
  const report = await isolateReport([name, '--budget', '0'], { cwd: temporaryFolder({ [name]: text }), env });
  const guilty = report.steps.filter(({ role }) => role === 'guilty').map((step) => step.name);
  const [wrong] = report.explanation.changes;
  return { ...report, guilty, wrong, first: report.functions.slice(0, 5).map((it) => it.name) };
}

test('a crash while the DAG is built has heat on the code that stops it', async () => {
  const ir = '; RUN: llc -mtriple=msp430 %s\ndefine coldcc i16 @rare(i16 %x) {\n  ret i16 %x\n}\n';
  const { failure, guilty, first, spans } = await isolate('cold.ll', ir);
  expect(failure).toMatchObject({ kind: 'crash', summary: expect.stringContaining('calling convention') });
  expect(guilty).toEqual(['msp430-isel']);
  const lowering = 'MSP430TargetLowering::LowerFormalArguments';
  expect(failure.stack[0]).toMatchObject({ function: lowering, path: expect.stringMatching(/ISelLowering\.cpp$/) });
  expect(first.slice(0, 3)).toContain(lowering);
  expect(spans.slice(0, 5).map((span) => span.function)).toContain(lowering);
});

test('"Cannot select" shows the node and its maker, and never suspects the code that prints it', async () => {
  const ir = '; RUN: llc -mtriple=msp430 %s\ndefine void @f() {\n  fence seq_cst\n  ret void\n}\n';
  const { guilty, wrong, functions, first } = await isolate('fence.ll', ir);
  expect(guilty).toEqual(['msp430-isel/select']);
  expect(wrong).toMatchObject({ text: expect.stringMatching(/AtomicFence/), why: expect.stringMatching(/for legal/) });
  expect(wrong.origin[0].function).toBe('SelectionDAGBuilder::visitFence');
  expect(functions.map(({ name }) => name).join()).not.toMatch(/CannotYetSelect|print_details/);
  expect(first.join()).not.toMatch(/initialize/);
});

test('wrong machine code is bisected to the one combine, with the DAG before and after', async () => {
  const ir = readFileSync(join(projectRoot, 'test/fixtures/wrong-selection.ll'), 'utf8');
  const { guilty, wrong, explanation, first } = await isolate('funnel.ll', ir);
  expect(guilty).toEqual(['x86-isel/combine1']);
  expect(wrong).toMatchObject({ was: expect.stringContaining('setcc') });
  expect(wrong.origin[0].function).toBe('foldSetCCWithFunnelShift');
  expect(explanation.before).toContain('fshl');
  expect(first[0]).toBe('foldSetCCWithFunnelShift');
});

test('a crash in a pass on machine code shows the instruction that it had in hand', async () => {
  const ir = `; RUN: llc -mtriple=x86_64 -global-isel %s
define half @f(half %a) {
  %bits = bitcast half %a to i16
  %next = add i16 %bits, 1
  %r = bitcast i16 %next to half
  ret half %r
}`;
  const { wrong } = await isolate('copy.ll', ir);
  expect(wrong.text).toMatch(/= COPY /);
  expect(wrong.origin).not.toEqual([]);
});
