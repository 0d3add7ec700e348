import lzString from 'lz-string';
import rison from 'rison';
import { describe, expect, test } from 'vitest';
import { c, candidatesOf, commandsOf, fence, ir } from './support';

const issue = (text: string, source = ir) => ({ 'issue.md': `${text}\n\n${fence(source)}` });

test.each([
  ['On my machine, it dies with: opt -S -passes=gvn a.ll -o out.ll', 'opt -passes=gvn'],
  ["I don't see why bin/opt -p 'loop(licm),gvn' -enable-x crashes, but it does.", "opt -p 'loop(licm),gvn' -enable-x"],
  ['# opt -passes=gvn fails with "Instruction does not dominate all uses!"', 'opt -passes=gvn'],
  ['It aborts (llc -mcpu znver4 -O1 < a.ll).', 'llc -mcpu znver4 -O1'],
  ['Run "opt -O2 -force-vector-width 4" on it', 'opt -O2 -force-vector-width 4'],
  ['`$opt -passes=gvn`', 'opt -passes=gvn'],
  ['$./bin/opt -passes=gvn a.ll', 'opt -passes=gvn'],
  ['Reproduce with: ```llc a.ll -O1 -o /dev/null```', 'llc -O1'],
  ['Feed it to the optimiser with `-passes=gvn` and it aborts.', 'opt -passes=gvn'],
  ['Run the test with -passes slp-vectorizer -slp-threshold=-9.', 'opt -passes slp-vectorizer -slp-threshold=-9'],
  ['To reproduce run opt with the test below (-passes=gvn):', 'opt -passes=gvn'],
  ['Flags: -O3 -mtriple=aarch64', 'opt -O3 -mtriple=aarch64'],
  ['# [X86] llc aborts', 'llc'],
  ['LLVM ERROR: Cannot select: t5', 'llc'],
  ['I built it with ninja opt | tee log, and opt is fine', 'opt'],
])('the command in %j', async (text, command) => {
  expect((await commandsOf(issue(text)))[0]).toBe(command);
});

test.each([
  ['# wrong code at -O{s,2} on x86_64', ['clang -Os', 'clang -O2', 'clang']],
  ['It prints 1 at -O0 and 2 at `-O2/3`', ['clang -O2', 'clang -O3', 'clang -O0', 'clang']],
  ['Product: gcc\nICE with -O1 -fno-tree-ccp --param a=1', ['gcc -O1 -fno-tree-ccp --param a=1', 'gcc']],
  ['# [clang] crash, and gcc is fine', ['clang']],
])('the commands for C in %j', async (text, commands) => {
  expect(await commandsOf(issue(text, c))).toEqual(commands);
});

test('without a command, the stack, the title and the labels give leads in that order', async () => {
  const text =
    '# [AArch64] Sink trips\nLabels: llvm:SLPVectorizer\n\nIt needs `-slp-revec`.\n\n2. Running pass "gvn" on f';
  const [{ leads }] = await candidatesOf(issue(text));
  expect(leads).toMatchObject({ flags: [['-slp-revec']], triple: 'aarch64-linux-gnu' });
  expect(leads!.words.filter((word) => /^(gvn|Sink|SLPVectorizer)$/.test(word))).toEqual([
    'gvn',
    'Sink',
    'SLPVectorizer',
  ]);
});

test('flags in a sentence are screened like any others', async () => {
  expect(await commandsOf(issue('It fails with -passes=gvn -load-pass-plugin=p.so here'))).toEqual(['opt']);
});

test.each([
  ['# Crash in GVN', { kind: 'crash' }],
  ['# A bug\nopt: A.cpp:5: void f(): Assertion `x && "y"\' failed.', { kind: 'crash', quote: 'x && "y"' }],
  ['# A bug\nLLVM ERROR: out of registers', { kind: 'crash', quote: 'out of registers' }],
  [
    'Stack dump:\n1. Running pass "function(a,b)" on m\n2. Running pass "loop(licm<x>)" on f',
    { kind: 'crash', pass: 'licm' },
  ],
  [
    'during RTL pass: combine\na.c:1:1: internal compiler error: in f, at a.cc:5',
    { kind: 'crash', quote: 'in f', pass: 'combine' },
  ],
  ['# InstCombine gets stuck', { kind: 'hang' }],
  ['# Miscompile leads to a crash', { kind: 'miscompilation' }],
  ['# Incorrect fold', { kind: 'miscompilation' }],
  ['# The program crashes at -O2', undefined],
  ["# A bug\na.out: a.cpp:5: int main(): Assertion `x' failed.", undefined],
])('the claim of %j', async (text, claim) => {
  expect((await candidatesOf(issue(text)))[0]!.claim).toEqual(claim);
});

describe('only code reaches the compiler', () => {
  const oldStyle =
    '/* This is the test:\n   it fails. */\n#define A(x) \\\n  x\nstatic int\nf(a)\n  int a;\n{\nout:\n  return a;\n}\n';
  const ruler = `${'-'.repeat(60)}\n`;
  test.each([
    [
      'rulers',
      (code: string) => `Summary: A bug\nComponent: tree-optimization\n\nSee this:\n${ruler}${code}${ruler}5b\n`,
      6,
    ],
    [
      'sentences',
      (code: string) => `Testcase\n\nconst folding goes wrong in the code below.\n${code}\nIt prints 0b; so sad\n`,
      4,
    ],
    ['output', (code: string) => `${code}Segmentation fault\n`, 1],
    ['a log in a code block', (code: string) => `${fence('Aborted')}\n${code}`, 5],
    ['a version before it', (code: string) => `$ clang -v\nclang version 19\n\nThe test is:\n${code}`, 5],
  ])('with %s', async (_, wrap, line) => {
    for (const code of [c, ir, oldStyle]) {
      expect(await candidatesOf({ 'report.txt': wrap(code) })).toMatchObject([
        { content: Buffer.from(code), place: { line } },
      ]);
    }
  });

  test("the optimiser's output is no reproducer", async () => {
    const output = ir.replace('1', '2');
    const text = `${fence(ir)}is optimized to:\n${fence(output)}${fence(`$ opt -O2 -S a.ll\n${output}`)}`;
    expect(await candidatesOf({ 'issue.md': text })).toMatchObject([{ content: Buffer.from(ir) }]);
  });
});

test("an issue as GitHub's API gives it is read with its title and labels", async () => {
  const json = JSON.stringify({
    title: 'Crash',
    labels: [{ name: 'backend:X86' }],
    body: fence(ir).replaceAll('\n', '\r\n'),
  });
  expect((await candidatesOf({ 'a.json': json }))[0]).toMatchObject({ compiler: 'llc', claim: { kind: 'crash' } });
});

describe('a link to Compiler Explorer', () => {
  const panes = [
    { h: 'codeEditor', i: { j: 1, lang: 'llvm', source: ir } },
    { h: 'compiler', i: { compiler: 'opt-assertions-trunk', options: '-passes=gvn -o x', source: 1 } },
  ];
  const quote = (state: object) =>
    encodeURIComponent(rison.encode_object(state)).replace(/%2C/g, ',').replace(/%3A/g, ':').replace(/%20/g, '+');
  const layout = quote({ g: [{ g: panes, l: '2' }], version: 4 });
  const sessions = [{ id: 1, language: 'llvm', source: ir, compilers: [{ id: 'opttrunk', options: '-passes=gvn' }] }];
  test.each([
    `#${layout}`,
    `#${quote({ z: lzString.compressToBase64(layout) })}`,
    `clientstate/${Buffer.from(JSON.stringify({ sessions })).toString('base64url')}`,
  ])('is decoded: %#', async (state) => {
    expect(await candidatesOf({ 'issue.md': `See [this](https://godbolt.org/${state}).\n` })).toMatchObject([
      { compiler: 'opt', args: ['-passes=gvn'], content: Buffer.from(ir) },
    ]);
  });
});
