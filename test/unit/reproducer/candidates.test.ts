import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readCandidates } from '../../../server/input';
import { limits } from '../../../server/input/limits';
import { temporaryFolder } from '../../support/cli';
import { aprEntry, type Form } from '../../support/input-forms';
import { c, candidatesOf, commandsOf, ir, noteSaying, type Choices } from './support';

const twoRuns = { 'a.ll': `; RUN: opt -O1 %s\n; RUN: opt -O1 -S < %s\n; RUN: llc -O2 %s\n${ir}` };
const loadsPlugin = { 'a.ll': `; RUN: opt -load-pass-plugin=p.so -passes=p %s\n${ir}` };

describe('several candidates', () => {
  test('RUN lines keep their order and number, without repeats', async () => {
    expect(await candidatesOf(twoRuns)).toMatchObject([
      { compiler: 'opt', origin: 'RUN line 1' },
      { compiler: 'llc', origin: 'RUN line 3' },
    ]);
  });

  test("an issue's commands go to the sources that they can compile", async () => {
    const alive = `${ir}=>\n${ir}Transformation doesn't verify!\n`;
    const issue = [
      '```c',
      `${c}\`\`\``,
      '`clang -O3 a.c`, or:',
      '```',
      `${ir}\`\`\``,
      '`opt -p gvn`',
      '```',
      `${alive}\`\`\``,
    ];
    expect(await candidatesOf({ 'issue.md': issue.join('\n') })).toMatchObject([
      { language: 'c', args: ['-O3'], origin: 'the code block on line 2 with the command on line 8' },
      { language: 'll', args: ['-p', 'gvn'], origin: 'the code block on line 10 with the command on line 15' },
    ]);
  });

  test('a command that names a source is not tried on another', async () => {
    const session = `$ cat a.ll\n${ir}$ cat b.ll\n${ir.replace('1', '2')}$ opt -O2 b.ll\n$ opt -O1 a.ll\n`;
    expect(await commandsOf({ 'session.txt': session })).toEqual(['opt -O1', 'opt -O2']);
  });

  test('each test of an APR entry is one, with the base commit', async () => {
    const entry = aprEntry('opt -passes=gvn %s', { first: ir, second: ir.replace('1', '2') });
    expect(await candidatesOf({ 'entry.json': JSON.stringify(entry) })).toMatchObject([
      { origin: 'test first', baseCommit: 'ab'.repeat(20) },
      { origin: 'test second', args: ['-passes=gvn'] },
    ]);
  });

  test('a pipe is tried whole, and then each compiler alone', async () => {
    expect(await candidatesOf({ 'a.ll': `; RUN: opt -O2 %s | llc -O1\n${ir}` })).toMatchObject([
      { compiler: 'opt', args: ['-O2'], laterStages: [{ compiler: 'llc', args: ['-O1'] }] },
      { compiler: 'opt', args: ['-O2'], origin: 'RUN line 1' },
      { compiler: 'llc', args: ['-O1'], origin: expect.stringContaining('without the opt that feeds it') },
    ]);
  });

  test('a refused command is skipped with a note while another is left', async () => {
    expect(await candidatesOf({ 'a.ll': `${loadsPlugin['a.ll']}; RUN: opt -O2 %s\n` })).toMatchObject([
      { args: ['-O2'], notes: [noteSaying(/^Skipped RUN line 1: Refusing -load-pass-plugin/)] },
    ]);
  });
});

test.each<[string, Form['files'], Choices, string[]]>([
  ['no flags at all', { 'a.ll': ir }, {}, ['opt']],
  ['--compiler picks among RUN lines', twoRuns, { compiler: 'llc' }, ['llc -O2']],
  ['an empty list counts as none', twoRuns, { args: [] }, ['opt -O1', 'llc -O2']],
  ['flags replace those found', twoRuns, { args: ['-O3', '-S', '-o', 'x.ll', 'a.ll'] }, ['opt -O3']],
  ['a stray word is not swallowed', twoRuns, { args: ['O3'] }, ['opt O3']],
  ['a whole command may be given', twoRuns, { args: ['bin/llc-19', '-O0', 'a.ll'] }, ['llc -O0']],
  ['a pipeline means opt', { 'a.ll': `; llc -O2\n${ir}` }, { args: ['-passes=gvn'] }, ['opt -passes=gvn']],
  ['the compiler still comes from the text', { 'a.c': `/* { dg-do run } */\n${c}` }, { args: ['-O1'] }, ['gcc -O1']],
  [
    'a plugin may be loaded',
    loadsPlugin,
    { args: ['-load-pass-plugin=/p.so', '-debug'] },
    ['opt -load-pass-plugin=/p.so -debug'],
  ],
])("the user's choices: %s", async (_, files, choices, commands) => {
  expect(await commandsOf(files, choices)).toEqual(commands);
});

test('paths are found from the reproducer, and foreign ones are dropped with a note', async () => {
  const folder = temporaryFolder({
    'a.c': `// clang -O2 -I%S/inc -include inc/a.h -I /home/kim/inc\n${c}`,
    'inc/a.h': '',
  });
  expect(await readCandidates({ source: { path: join(folder, 'a.c') } })).toMatchObject([
    {
      args: ['-O2', `-I${folder}/inc`, '-include', `${folder}/inc/a.h`],
      notes: [noteSaying(/-I \/home\/kim\/inc/)],
    },
  ]);
});

const entryLine = `${JSON.stringify(aprEntry('opt -O2', { only: ir }))}\n`;

test.each<[string, Form['files'], RegExp, Choices?]>([
  ['an empty file', { 'a.ll': ' \n' }, /a\.ll is empty/],
  ['a binary file', { 'a.ll': Buffer.from('7f454c4602010100', 'hex') }, /neither text nor LLVM bitcode/],
  ['half an archive', { 'a.txt': Buffer.from('1f8b0800', 'hex') }, /damaged archive/],
  ['an xz archive', { 'a.xz': Buffer.from('fd377a585a00', 'hex') }, /not zip, tar or gzip\. Unpack/],
  ['an attachment', { 'a.md': '[a.zip](https://github.com/user-attachments/files/1/a.zip)' }, /attachment a\.zip/],
  ['a cut link', { 'a.md': 'https://godbolt.org/#z:OYLghAFBqd5Q' }, /link on line 1 is cut short/],
  ['an assembler pipe', { 'a.ll': `; RUN: llc %s | opt -O2\n${ir}` }, /pipes llc into opt/, { compiler: 'opt' }],
  ['damaged bitcode', { 'a.bc': '<html>Not found</html>' }, /does not start as LLVM bitcode/],
  ['prose', { 'issue.md': 'It crashes.\n' }, /holds no LLVM IR, C or C\+\+/],
  ['a link', { 'issue.md': 'See https://godbolt.org/z/abc\n' }, /opens no links/],
  ['a script without its source', { 'a.sh': 'clang -O2 /tmp/a-12.c\n' }, /Put a-12\.c in the same folder/],
  ['a whole JSONL', { 'all.jsonl': entryLine.repeat(3) }, /holds 3 entries/],
  ['half an entry', { 'a.json': entryLine.slice(0, 90) }, /not valid JSON/],
  ['other JSON', { 'a.json': '{"tests": 1}' }, /not an LLVM APR benchmark entry \(tests:/],
  [
    'an entry for another tool',
    { 'a.json': entryLine.replace('opt -O2', 'lli') },
    /runs none of opt, llc and clang: lli/,
  ],
  ['a report', { 'a.json': '{"schemaVersion": 1}' }, /is a Faultline report/],
  ['the wrong compiler', { 'a.c': c }, /opt cannot read\. Use clang or gcc/, { compiler: 'opt' }],
  ['a plugin', loadsPlugin, /RUN line 1: Refusing -load-pass-plugin=p\.so.*give the compiler flags yourself/],
  ['an open quote', { 'a.ll': `; RUN: opt -passes='gvn %s\n${ir}` }, /RUN line 1: A ' is never closed/],
  ['a filter before the compiler', { 'a.ll': `; RUN: sed s/T/i8/ %s | opt -O2\n${ir}` }, /pipes sed into opt/],
  ['a deep pipeline', { 'a.ll': `; RUN: opt -passes=${'function('.repeat(5000)}\n${ir}` }, /more than 64 deep/],
  ['a long command', { 'a.ll': `; RUN: opt ${'-O2 '.repeat(40_000)}\n${ir}` }, /longer than 131072 characters/],
  ['a huge file', { 'a.ll': Buffer.alloc(limits.inputBytes + 1, ' ') }, /limit of 32 MB/],
  ['a huge issue', { 'a.md': 'word\n'.repeat(limits.proseBytes / 4) }, /limit of 2 MB/],
  [
    'deep JSON',
    { 'a.json': `{"tests":${'['.repeat(100_000)}${']'.repeat(100_000)}}` },
    /not an LLVM APR benchmark entry/,
  ],
])('%s is refused with its cause', async (_, files, message, choices) => {
  await expect(candidatesOf(files, choices)).rejects.toMatchObject({
    kind: 'bad-input',
    message: expect.stringMatching(message),
  });
});

test.each([
  ['missing.ll', /no such file/],
  ['.', /is a folder/],
])('the path %s is refused', async (name, message) => {
  await expect(readCandidates({ source: { path: join(temporaryFolder(), name) } })).rejects.toThrow(message);
});
