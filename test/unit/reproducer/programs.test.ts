import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { createTar } from 'nanotar';
import { describe, expect, test } from 'vitest';
import { limits } from '../../../server/input/limits';
import { crashScript, type Form } from '../../support/input-forms';
import { c, candidatesOf, commandsOf, fence, ir, type Choices } from './support';

const mix = 'int mix(int x) {\n  return x;\n}\n';
const mir = '---\nname: lonely\nbody: |\n  bb.0:\n    $eax = COPY $ecx\n    RET64 $eax\n...\n';
const issue = (source: string, commands: string) => ({ 'issue.md': `${fence(source)}\n${fence(commands)}` });
const session = (commands: string) => ({ 'a.txt': `$ cat mix.c\n${mix}$ cat main.c\n${c}${commands}\n` });

test.each<[string, Form['files'], string[], Choices?]>([
  ['a pipe', issue(c, 'clang -O1 -S -emit-llvm a.c -o - | opt -p gvn | llc -O0'), ['clang -O1 | opt -p gvn | llc -O0']],
  ['files', issue(c, 'clang -c -emit-llvm a.c\nopt -O2 a.bc > b.bc\nllc b.bc\nclang b.s'), ['clang | opt -O2 | llc']],
  ['llvm-dis between', issue(c, 'clang -c -emit-llvm a.c\nllvm-dis a.bc\nopt -O2 a.ll'), ['clang | opt -O2']],
  ['clang last', issue(c, 'clang -S -emit-llvm a.c\nclang -O2 a.ll'), ['clang | clang -O2']],
  [
    'two uses of one file',
    issue(c, 'clang -S -emit-llvm a.c -o x.ll\nopt -O1 x.ll\nopt -O2 x.ll'),
    ['clang | opt -O1', 'clang | opt -O2'],
  ],
  [
    "lit's %t",
    { 'a.ll': `; RUN: opt -O2 %s -o %t\n; RUN: llc -O1 < %t\n${ir}` },
    ['opt -O2 | llc -O1', 'opt -O2', 'llc -O1'],
  ],
  ['IR that clang made', issue(ir, 'clang -S -emit-llvm a.c\nopt -O2 a.ll'), ['opt -O2']],
  ["the user's pipe", { 'a.c': c }, ['clang -O0 | opt -O2'], { args: 'clang -O0 | opt -O2 | FileCheck x'.split(' ') }],
  ['two sources', session('$ gcc -O2 mix.c main.c && ./a.out'), ['gcc -O2 + main.c']],
  ['two objects', session('$ gcc -c main.c -o m.o\n$ gcc -O3 -c mix.c\n$ gcc m.o mix.o'), ['gcc -O3 + main.c ()']],
  [
    'LTO',
    session('$ clang -O2 -flto=thin -c mix.c main.c\n$ clang -flto=thin mix.o main.o'),
    ['clang -O2 -flto=thin + main.c'],
  ],
  ['two sources without a command', session(''), ['clang + main.c', 'clang']],
  ['own flags on two sources', session('$ gcc -O2 mix.c main.c'), ['gcc -O1 + main.c'], { args: ['-O1'] }],
  ['unnamed blocks', { 'a.md': `${fence(mix)}${fence(c)}\`clang -O2 a.c b.c\`` }, ['clang -O2 + b.c']],
  ['a source beside', { 'a.c': `// clang -O2 a.c b.c\n${c}`, 'b.c': mix }, ['clang -O2 + b.c']],
  ['a source in own flags', { 'a.c': c, 'b.c': mix }, ['clang -O2 + b.c'], { args: ['-O2', 'a.c', 'b.c'] }],
  [
    'dg-additional-sources',
    { 'a.c': `/* { dg-options "-O2" } */\n/* { dg-additional-sources "b.c" } */\n${c}`, 'b.c': mix },
    ['gcc -O2 + b.c'],
  ],
  ['MIR', { 'a.mir': `# RUN: llc -run-pass=machine-cp -o - %s\n${mir}` }, ['llc -run-pass=machine-cp']],
  ['MIR in an issue', issue(mir, '$ llc -start-before greedy a.mir'), ['llc -start-before greedy']],
])('%s', async (_, files, commands, choices) => {
  expect(await commandsOf(files, choices)).toEqual(commands);
});

test('MIR that embeds IR is MIR, and is kept whole', async () => {
  const text = `--- |\n${ir.replace(/^(?=.)/gm, '  ')}...\n${mir}`;
  expect(await candidatesOf({ 'a.txt': `It fails on this:\n\n${text}\nThanks.\n` })).toMatchObject([
    { language: 'mir', compiler: 'llc', content: Buffer.from(text) },
  ]);
});

describe('headers', () => {
  const [source, header] = [`#include "inc/a.h"\n${c}`, '#include "b.h"\nint mix(int);\n'];
  const expected = { args: ['-O2'], content: Buffer.from(source), headers: { 'inc/a.h': Buffer.from(header) } };
  const files = { 'x/a.c': source, 'x/inc/a.h': header, 'x/run.sh': 'clang -O2 a.c\n', 'x/._a.c': '\0\0' };
  const tar = createTar(Object.entries(files).map(([name, data]) => ({ name, data })));
  const zip = zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));

  test.each<[string, Form['files']]>([
    ['a session', { 'a.txt': `$ cat inc/a.h\n${header}$ cat a.c\n${source}$ clang -O2 a.c\n` }],
    ['an issue', { 'a.md': `**a.h**\n${fence(header)}\na.c:\n${fence(source)}\n\`clang -O2 a.c\`` }],
    [
      'a split-file',
      { 'a.c': `// RUN: split-file %s %t\n// RUN: clang -O2 %t/a.c\n//--- inc/a.h\n${header}//--- a.c\n${source}` },
    ],
    ['a tar', { 'a.tar': tar }],
    ['a compressed tar', { 'a.tgz': gzipSync(tar) }],
    ['a zip', { 'a.zip': zip }],
    ['an attachment beside its issue', { 'a.md': 'https://github.com/a/b/files/1/x.zip', 'x.zip': zip }],
  ])('come along from %s', async (_, files) => {
    expect(await candidatesOf(files)).toMatchObject([expected]);
  });
});

test('each part of a split-file gets its own commands, and knows its line', async () => {
  const runs = '; RUN: split-file %s %t\n; RUN: opt -O1 %t/a.ll\n; RUN: llc < %t/b.ll -O0\n';
  expect(await candidatesOf({ 'a.ll': `${runs};--- a.ll\n${ir};--- b.ll\n${ir}` })).toMatchObject([
    { compiler: 'opt', content: Buffer.from(ir), place: { line: 5 } },
    { compiler: 'llc', content: Buffer.from(ir), place: { line: 10 } },
  ]);
});

test("an archive of clang's crash files, and one compressed file, are read", async () => {
  const files = Object.entries(crashScript(c, '-O2')).map(([name, text]) => [name, Buffer.from(text)]);
  expect(await commandsOf({ 'a.zip': zipSync(Object.fromEntries(files)) })).toContain('clang -O2');
  expect(await commandsOf({ 'log.txt': 'llc -O1 a.ll\n', 'a.ll.gz': gzipSync(ir) })).toEqual(['llc -O1']);
});

test('an archive that unpacks past the limit is refused', async () => {
  const bomb = gzipSync(Buffer.alloc(limits.inputBytes + 1), { level: 1 });
  await expect(candidatesOf({ 'a.ll.gz': bomb })).rejects.toThrow(/once unpacked, is larger than/);
});
