import { expect, test } from 'vitest';
import { checkOptimisedProgram } from '../../../server/analysis/judges/refinement/programs';

const program = (code: string) =>
  `declare void @unknown()\ndefine i32 @main(i32 %argc) {\n%zero = sub i32 %argc, 1\n${code}\n}`;
const input = program('ret i32 %zero');
const stage = { input, steps: [], refinable: true, compile: async () => ({ output: input }) };
const session = { options: {}, judging: {}, notes: new Set(), timeoutSeconds: 1 };
const check = (code: string) => checkOptimisedProgram(stage, program(code), session);

test('a speculated division by zero is the fault of the optimiser, though no translation need show it', async () => {
  const { judge } = await check('%unused = udiv i32 7, %zero\nret i32 %zero');
  expect(judge.failure.summary).toMatch(/`%unused = udiv i32 7, %zero` divides by 0 when %argc = 1/);
});

test('the IR is cleared only if it was interpreted to the end', async () => {
  expect(await check('ret i32 0')).toEqual({ sound: true });
  expect(await check('call void @unknown()\nret i32 0')).toEqual({
    doubt: 'the interpreter has no verdict on @unknown',
  });
});
