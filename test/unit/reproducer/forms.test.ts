import { describe, expect, test } from 'vitest';
import { readCandidates } from '../../../server/input';
import type { Reproducer } from '../../../server/input/types';
import { cForms, crashScript, irForms, type Form } from '../../support/input-forms';
import { c, candidatesOf, commandsOf, ir } from './support';

const withoutComments = (text: string) =>
  text
    .replace(/^(;|\/\/|\/\*| \*).*\n/gm, '')
    .replace(/^ +/gm, '')
    .trim();
const essence = ({ language, compiler, args, content }: Reproducer) => ({
  language,
  compiler,
  args,
  code: withoutComments(content.toString()),
});

describe.each([
  {
    forms: irForms(ir, '-passes=loop-unroll<O2;partial>,function(sroa,gvn)'),
    language: 'll',
    compiler: 'opt',
    args: ['-passes=loop-unroll<O2;partial>,function(sroa,gvn)'],
    code: withoutComments(ir),
  },
  { forms: cForms(c, '-O2'), language: 'c', compiler: 'clang', args: ['-O2'], code: withoutComments(c) },
])('$language', ({ forms, ...expected }) => {
  test.each(forms)('$name reads as the clean file', async ({ files }) => {
    expect((await candidatesOf(files)).map(essence)).toEqual([expected]);
  });

  const pastable = forms.filter(
    ({ files }) => Object.values(files).length === 1 && typeof Object.values(files)[0] === 'string',
  );
  test.each(pastable)('$name reads the same from the clipboard', async ({ files }) => {
    const source = { text: Object.values(files)[0] as string, name: 'clipboard' };
    expect((await readCandidates({ source })).map(essence)).toEqual([expected]);
  });
});

test.each([
  ['a.cpp', c, 'cpp'],
  ['a.CC.txt', c, 'cpp'],
  ['a.C', 'template <class T> T f();\n', 'cpp'],
  ['a.i', c, 'i'],
  ['a.ii', c, 'ii'],
  ['a.txt', `#include <vector>\n${c}`, 'cpp'],
  ['ccAb12.out', `# 1 "a.c"\n${c}`, 'i'],
  ['a.c', `// clang++ -O2 a.c\n${c}`, 'cpp'],
  ['a.c', `// RUN: %clang_cc1 -x c++ -O2 %s\n${c}`, 'cpp'],
  ['a.bc', ir, 'll'],
])('%s is read in the right language', async (name, text, language) => {
  expect(await candidatesOf({ [name]: text })).toMatchObject([{ language }]);
});

test("a terminal's colours are removed from a source, and escapes in its strings are kept", async () => {
  const coloured = ir.replace(/define|ret/g, '\x1b[1;32m$&\x1b[0m');
  expect(await candidatesOf({ 'a.ll': coloured })).toMatchObject([{ content: Buffer.from(ir) }]);
  const printing = `const char *red = "\x1b[31m";\n${c}`;
  expect(await candidatesOf({ 'a.c': printing })).toMatchObject([{ content: Buffer.from(printing) }]);
});

test.each([
  ['Latin-1', 'e9'],
  ['Shift-JIS', '8140955c8ea69b41'],
  ['UTF-8', 'c3a9'],
  ['UTF-8 and Latin-1 mixed', 'c3a9e28099e9'],
])('a string in %s keeps its bytes', async (_, hex) => {
  const content = Buffer.concat([Buffer.from('char *s = "'), Buffer.from(hex, 'hex'), Buffer.from(`";\n${c}`)]);
  const within = (before: string, after: string) => Buffer.concat([Buffer.from(before), content, Buffer.from(after)]);
  for (const files of [
    { 'a.c': content },
    { 'a.c': within('\uFEFF', '') },
    { 'run.sh': 'clang -O2 a.c\n', 'a.c': content },
    { 'issue.md': within('```c\n', '```\n') },
  ] as Form['files'][]) {
    expect(await candidatesOf(files)).toMatchObject([{ content }]);
  }
});

test('UTF-16 without a byte order mark is refused in either byte order', async () => {
  for (const bytes of [Buffer.from(ir, 'utf16le'), Buffer.from(ir, 'utf16le').swap16()]) {
    await expect(candidatesOf({ 'a.ll': bytes })).rejects.toMatchObject({
      diagnostic: { code: 'input-unmarked-utf16' },
    });
  }
});

test('bitcode is known by its content, and kept byte for byte', async () => {
  const content = Buffer.from('4243c0de0d0a00ff', 'hex');
  expect(await candidatesOf({ 'a.bc.txt': content })).toMatchObject([{ language: 'bc', compiler: 'opt', content }]);
});

test.each([
  '@table = constant [2 x i8] [\ni8 1,\ni8 2\n],\nalign 4',
  '@lanes = constant <2 x i8> <\n  i8 1, i8 2>',
  '@pair = constant\n  [2 x i8]\n  [i8 1, i8 2]',
  'target datalayout =\n"e-p:32:32"',
  'target triple="x86_64"\n%T =  type {i8}\n@g =global i8 0\n!0 =!{}',
  'define void @g()\n; CHECK: g\nnounwind\nalign 2 {\n  ret void\n}',
  'define void @g()\n{\n  ret void\n}',
])('pasted IR is read whole, however its lines are broken: %j', async (part) => {
  const whole = `${ir}${part}\n${ir.replace('@f', '@last')}`;
  const text = `This is folded wrongly:\n\n${whole}\nIt started last week, I think.\n`;
  const [first] = await readCandidates({ source: { name: 'pasted', text }, args: ['-passes=gvn'] });
  expect(first.content.toString()).toBe(whole);
});

test('a selection from a Markdown file may be bare code', async () => {
  expect(await readCandidates({ source: { text: ir, name: 'issue.md' } })).toMatchObject([
    { content: Buffer.from(ir) },
  ]);
});

test("clang's crash script gives the same commands from the script and from the source", async () => {
  const files = crashScript(c, '-O2');
  const expected = [
    'clang -cc1 -triple x86_64-pc-linux-gnu -disable-free -mrelocation-model pic -target-feature -avx -O2',
    'clang -O2',
  ];
  expect(await commandsOf(files)).toEqual(expected);
  expect(await commandsOf(Object.fromEntries(Object.entries(files).reverse()))).toEqual(expected);
});

describe('GCC', () => {
  test.each([
    ['/* { dg-options "-O2 -fno-ivopts" } */', ['gcc -O2 -fno-ivopts']],
    ['// { dg-options "-O1" }\n// { dg-options { -O3 } }\n// { dg-additional-options -w }', ['gcc -O3 -w']],
    [
      '/* { dg-options "-O2 -fdump-tree-all" } */ /* { dg-additional-options "-mvsx" { target powerpc*-*-* } } */',
      ['gcc -O2'],
    ],
    [
      '/* { dg-options "-O2" } */ /* { dg-additional-options "-g" { target { *-*-linux* && { ! ia32 } } } } */',
      ['gcc -O2 -g'],
    ],
    ['/* { dg-options "-O2" } */ /* { dg-additional-options "-g" { target { *-*-linux* && ia32 } } } */', ['gcc -O2']],
    ['/* { dg-do run } */', ['gcc']],
    ['/* { dg-additional-options "-w" } */', ['-O2', '-O3', '-O1', '-Os', '-O0'].map((level) => `gcc ${level} -w`)],
    ['// x86_64-linux-gnu-gcc-12 -Os a.c', ['gcc -Os']],
    ['// clang-format off', ['clang']],
  ])('%s', async (comments, commands) => {
    expect(await commandsOf({ 'a.c': `${comments}\n${c}` })).toEqual(commands);
  });

  test('the header of -freport-bug', async () => {
    const header = [
      '// Target: x86_64-linux-gnu',
      "// Configured with: ../src/configure -v --with-pkgversion='Debian' --enable-plugin",
      '// gcc version 12.2.0 (Debian 12.2.0-14) ',
      '// ',
      '// a.c:3:1: internal compiler error: Segmentation fault',
      '// /usr/lib/gcc/x86_64-linux-gnu/12/cc1 -quiet -imultiarch x86_64-linux-gnu a.c -quiet -dumpdir a- -dumpbase a.c -dumpbase-ext .c -march=x86-64 -O2 -freport-bug -o - -frandom-seed=0 -fdump-noaddr',
    ];
    expect(await candidatesOf({ 'ccAb12.out': `${header.join('\n')}\n\n# 0 "a.c"\n${c}` })).toMatchObject([
      { language: 'i', compiler: 'gcc', args: ['-march=x86-64', '-O2', '-frandom-seed=0'] },
    ]);
  });
});

test('text that was decoded as Latin-1 gives its bytes back', async () => {
  const text = `char *s = "\xe9";\n${c}`;
  expect(await readCandidates({ source: { text, name: 'stdin', encoding: 'latin1' } })).toMatchObject([
    { content: Buffer.from(text, 'latin1') },
  ]);
});
