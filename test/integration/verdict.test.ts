import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { splitWords } from '../../server/base/text/shell-words';
import { perform } from '../../server/operations';
import { faultline, projectRoot, temporaryFolder } from '../support/cli';
import { recordingHost } from '../support/tiny-llvm';

const example = (name: string) => join(projectRoot, 'examples', name);
const gcc = { compiler: 'gcc', toolchain: 'stock-gcc-12', budget: 0 } as const;

test('verdict gives the statuses that git bisect and reducers want, and 125 for all else', async () => {
  const folder = temporaryFolder({ 'right.ll': 'define void @f() {\n  ret void\n}\n', 'broken.ll': 'define' });
  const report = await perform('isolate', { source: { path: example('crash.ll') }, budget: 0 }, recordingHost());
  writeFileSync(join(folder, 'report.json'), JSON.stringify(report));
  const status = async (...args: string[]) => (await faultline(['verdict', ...args], { cwd: folder })).exitCode;
  expect(await status('report.json')).toBe(1);
  expect(await status('--interesting', 'report.json', example('crash.ll'))).toBe(0);
  expect(await status('report.json', 'right.ll')).toBe(0);
  expect(await status('--interesting', 'report.json', 'broken.ll')).toBe(125);
  expect(await status('report.json', '--tools', folder)).toBe(125);
  expect(await status('report.json', '--no-such-option')).toBe(125);
});

test("the command for llvm-reduce names the toolchain's own, and a copy of a pasted input", async () => {
  const source = { name: 'pasted.ll', text: readFileSync(example('crash.ll'), 'utf8') };
  const report = await perform('isolate', { source, budget: 0 }, recordingHost());
  const request = { source: { report, own: true }, verdict: ['/bin/judge', 'a report.json'] };
  const words = splitWords((await perform('verdictCommands', request, recordingHost())).reduce);
  expect(words.slice(0, -1)).toEqual([
    ...['/usr/lib/llvm-19/bin/llvm-reduce', '--skip-delta-passes=ir-passes'],
    ...['--test=/bin/judge', '--test-arg=a report.json', '--test-arg=--interesting'],
  ]);
  expect(readFileSync(words.at(-1)!, 'utf8')).toContain('define');
});

test('a smaller program with undefined behaviour is not interesting', async () => {
  const host = recordingHost();
  const path = example('gcc-wrong-code.c');
  const report = await perform('isolate', { source: { path }, ...gcc }, host);
  const overflow =
    'int big = 2147483647;\nint less(int a) { return a + 1 > a; }\nint main(void) { int b = big + 1; return b > big; }\n';
  const folder = temporaryFolder({ 'overflow.c': overflow, 'same.c': readFileSync(path) });
  const verdictOn = (name: string) =>
    perform('verdict', { source: { report, own: true }, candidate: join(folder, name) }, host);
  expect((await verdictOn('same.c')).outcome).toBe('fail');
  expect(await verdictOn('overflow.c')).toMatchObject({
    outcome: 'other',
    summary: expect.stringContaining('undefined'),
  });
});

test.each([
  ['gcc-crash.c', gcc, /^\/\/ RUN: gcc /],
  ['crash.ll', {}, /^; RUN: opt /],
])('a cancelled reduction of %s keeps its best result, which still fails', async (name, options, runLine) => {
  const original = readFileSync(example(name), 'utf8');
  const padding = name.endsWith('.c')
    ? 'int padding(int a) {\n  return a + 1;\n}\n'
    : 'declare i8 @padding(i8)\n@unused = global i8 0\n';
  const cancel = new AbortController();
  const sizes = new Set<number>();
  const progress = ({ stage, detail }) => {
    if (/^Reducing/.test(stage) && sizes.add(parseInt(detail)).size > 1) cancel.abort();
  };
  const request = { source: { name, text: original + padding }, ...options };
  const reduction = await perform('reduce', request, { ...recordingHost(cancel.signal), progress });
  expect(reduction).toMatchObject({ cancelled: true, text: expect.stringMatching(runLine) });
  expect(reduction.linesAfter).toBeLessThan(reduction.linesBefore);
  const again = await perform('verdict', { ...request, source: { name, text: reduction.text } }, recordingHost());
  expect(again.outcome).toBe('fail');
});

test.each([[[]], [['--reference=-passes=verify']]])(
  'a program that prints poison gets no verdict under %j',
  async (options) => {
    const cwd = join(projectRoot, 'test/fixtures/verdicts/verdict-poison');
    const { exitCode, stdout, stderr } = await faultline(['verdict', 'a.ll', ...options, '--', '-passes=default<O2>'], {
      cwd,
    });
    expect(exitCode).toBe(125);
    expect(stdout + stderr).toContain('poison');
  },
);
