import { expect, it } from 'vitest';
import { perform } from '../../../server/operations';
import { detect } from '../../../server/operations/detect';
import { sampleReport } from '../extension/sample-report';

const { text } = sampleReport().reproducer;

it('says which compilers fit a C file, with their families', async () => {
  expect((await detect({ name: 'a.c', text: 'int main() { return 0; }\n' })).compilers).toEqual([
    { name: 'clang', family: 'llvm' },
    { name: 'gcc', family: 'gcc' },
  ]);
});

it('finds the command of a RUN line', async () => {
  const { commands } = await detect({ name: 'a.ll', text: `; RUN: opt -passes=gvn %s\n${text}` });
  expect(commands).toMatchObject([{ compiler: 'opt', args: ['-passes=gvn'] }]);
});

it('still lets the user type a command when that of the reproducer is refused', async () => {
  const detection = await detect({ name: 'a.ll', text: `; RUN: opt -load-pass-plugin=a.so -passes=gvn %s\n${text}` });
  expect(detection).toMatchObject({ commands: [], problem: expect.stringContaining('load-pass-plugin') });
  expect(detection.compilers[0]?.name).toBe('opt');
});

const host = { signal: new AbortController().signal, progress() {}, log() {} };
const source = { name: 'a.ll', text };

it.each([
  [{ source, budget: -1 }, /budget is invalid. Give a whole number from 0/],
  [{ source, ranker: 'best' }, /ranker is invalid. Choose one of default, compscan/],
  [{ source, timeoutSeconds: 0 }, /seconds above 0/],
  [{ source: { name: 'a.ll' } }, /source is invalid/],
])('refuses a request that its schema does not allow: %j', async (request, message) => {
  await expect(perform('isolate', request, host)).rejects.toThrow(message);
});

it.each([
  ['isolate', { source, testScript: '/bin/true' }, /testScript: only the user/],
  ['reduce', { source, runner: ['sh'] }, /runner: only the user/],
  ['isolate', { source, stdinFile: 'input.txt' }, /stdinFile: only the user/],
  ['isolate', { source, args: ['-load-pass-plugin=a.so'] }, /Refusing -load-pass-plugin/],
  ['isolate', { source, reference: ['-load=a.so'] }, /Refusing -load=/],
  ['isolate', { source, aliveArgs: ['--report-dir=x'] }, /Refusing --report-dir/],
  ['removeToolchain', 'any', /only the user can ask/],
])('does not let a model ask for %s with %j', async (name, request, message) => {
  await expect(perform(name, request, host, 'model')).rejects.toThrow(message);
});

it.each([
  [{ command: { compiler: 'opt', args: ['-load-pass-plugin=a.so'] } }, /Refusing -load-pass-plugin/],
  [{ case: { reference: ['-load-pass-plugin=a.so'] } }, /Refusing -load-pass-plugin/],
  [{ case: { laterStages: [{ compiler: 'llc', args: ['-load=a.so'] }] } }, /Refusing -load=/],
  [{ case: { testScript: '/bin/true' } }, /test script \/bin\/true, which runs only if you agree/],
  [{ case: { runner: ['qemu-arm', '-L', '/usr'] } }, /runner qemu-arm -L \/usr, which runs only if you agree/],
])("does not pass a report's word off as the user's: %j", async (fields, message) => {
  const report = sampleReport(fields);
  await expect(perform('reduce', { source: { report } }, host)).rejects.toThrow(message);
  await expect(perform('reduce', { source: { report, own: true } }, host, 'model')).rejects.toThrow(message);
});
