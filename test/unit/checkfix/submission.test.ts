import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../server/base/random';
import { freePath } from '../../../server/components/llvm/lit/test-place';
import { siblingsOf } from '../../../server/ir/siblings';
import { draftOf } from '../../../server/components/llvm/lit/write-test';
import { variantsOf } from '../../../server/ir/variants';
import { describeFix } from '../../../server/operations/submission/description';

const ir = `define i32 @f(i32 %x, i32 %y) {
  %a = add i32 %x, %y
  %b = call i32 @llvm.abs.i32(i32 %a, i1 false)
  %c = shl i32 %b, 3
  ret i32 %c
}
`;

test('variants cover widths, vectors, flags and operand order', () => {
  const all = variantsOf(ir, 40, new Random(1))
    .map(({ text }) => text)
    .join('');
  expect(all).toMatch(/call (i(?!32)\d+) @llvm.abs.\1\(\1 %a, i1 false\)/);
  expect(all).toMatch(/@llvm.abs.v(\d)i32\(<\1 x i32> %a, i1 false\)\n {2}%c = shl <\1 x i32> %b, splat \(i32 3\)/);
  expect(all).toMatch(/= (add|shl) n[su]w /);
  expect(all).toContain('add i32 %y, %x');
});

test('variants are distinct, within the budget, and the same for one seed', () => {
  const property = fc.property(fc.nat(), fc.nat(20), fc.constantFrom(ir, '', 'i8'), (seed, count, input) => {
    const texts = variantsOf(input, count, new Random(seed)).map(({ text }) => text);
    expect(new Set([input, ...texts]).size).toBe(texts.length + 1);
    expect(texts.length).toBeLessThanOrEqual(count);
    expect(variantsOf(input, count, new Random(seed)).map(({ text }) => text)).toEqual(texts);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test('nothing from a reproducer becomes a command of the test', () => {
  const runLine = "; RUN: opt '-passes=loop(licm<allowspeculation>)' -S %s";
  expect(draftOf({ runLine, text: `${runLine}\n; RUN: touch x\n\n${ir}` })).toMatchObject({ tool: 'opt', ir });
  expect(() => draftOf({ runLine, text: `@s = constant [12 x i8] c"RUN: touch x"\n${ir}` })).toThrow('"RUN:"');
  expect(() => draftOf({ runLine: "; RUN: opt '-a=|touch x|' %s", text: ir })).toThrow('for its own');
  expect(draftOf({ runLine: '; RUN: llc %s -o -', text: ir }).args[0]).toMatch(/^-mtriple=/);
});

test.each([
  ['llvm/lib/Transforms/InstCombine/InstCombineSelect.cpp', '[InstCombine]'],
  ['llvm/lib/Transforms/Scalar/GVN.cpp', '[GVN]'],
  ['llvm/lib/Target/X86/GISel/X86LegalizerInfo.cpp', '[X86]'],
])('a fix to %s is titled %s, and what the compiler printed stays text', (path, tag) => {
  const editedFunctions = [{ name: 'Pass::fold', path }];
  const reproducer = { passes: true, summary: 'ok', kind: 'miscompilation', before: '@all `<img>`' };
  const text = describeFix({ result: { fixed: true, changedFiles: [path], editedFunctions, reproducer } });
  expect(text.split('\n')[0]).toBe(`${tag} Fix miscompile in fold`);
  expect(text).toContain('`` @all `<img>` ``');
  expect(text).toContain('lit was not run.');
});

test("the title ignores other work in the checkout, and a back end's output is fenced as assembly", () => {
  const changedFiles = ['llvm/lib/Transforms/Scalar/GVN.cpp', 'llvm/lib/Target/X86/X86InstrInfo.h'];
  const reproducer = { passes: true, summary: 'ok', guiltyPass: 'x86-isel', output: 'retq', outputExtension: '.s' };
  const text = describeFix({ result: { fixed: true, changedFiles, editedFunctions: [], reproducer } });
  expect(text).toMatch(/^\[x86-isel\] Fix crash\n[^]*```asm\nretq/);
});

test.each([
  ['repro.ll', 'shl-srem.ll'],
  ['issue-12345.ll', 'pr12345.ll'],
  ['narrow-remainder.ll', 'narrow-remainder.ll'],
])('the test for %s is named %s', (name, wanted) => {
  expect(freePath('tests', { name }, { prefix: 'pr', topic: 'shl-srem' }, '.ll', '/nowhere')).toBe(`tests/${wanted}`);
});

test('siblings change one opcode, flag, constant or type, and try the numbers of the edit', () => {
  const all = siblingsOf(ir, [7])
    .map(({ text }) => text)
    .join('');
  for (const wanted of ['lshr i32 %b, 3', 'shl nuw i32 %b', 'shl i32 %b, 7', 'sub i32 %x, %y', 'shl i7 %b'])
    expect(all).toContain(wanted);
});

test('a description claims no check for source that has changed since', () => {
  const result = {
    fixed: true,
    changedFiles: [],
    reproducer: { passes: true, summary: 'ok' },
    witnesses: { total: 3 },
  };
  expect(describeFix({ result, isOutdated: true })).toMatch(/### What was checked\n\n- Nothing\. .* unchecked\.\n\n/);
});
