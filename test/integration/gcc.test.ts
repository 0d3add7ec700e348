import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import type { Host, IsolateRequest } from '../../server/base/protocol/operations';
import type { Report } from '../../server/base/protocol/report';
import { isolate } from '../../server/operations/isolate';
import { debugCommand, stepDiff } from '../../server/operations/replay';
import { withSession } from '../../server/operations/session';
import { prepare } from '../../server/operations/toolchains/prepare';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { openProbe } from '../../server/toolchain/coverage/probes';
import { projectRoot, temporaryFolder } from '../support/cli';

const host: Host = { signal: new AbortController().signal, progress() {}, log() {} };
const stock = { compiler: 'gcc', toolchain: 'stock-gcc-12' } as const;

const isolateExample = (name: string, more: Partial<IsolateRequest> = {}) =>
  isolate({ ...stock, source: { path: join(projectRoot, 'examples', name) }, ...more }, host);
const isolateText = (text: string, args: string[], more: Partial<IsolateRequest> = {}) =>
  isolate({ ...stock, source: { text, name: 'pasted.c' }, args, ...more }, host);

const withRole = ({ steps }: Report, role: string) =>
  steps.filter((step) => step.role === role).map(({ name }) => name);
const diffOf = (report: Report, name: string) =>
  stepDiff({ report, step: report.steps.find((step) => step.name === name)!.id, options: {} }, host);

beforeEach(() => void vi.stubEnv('FAULTLINE_CACHE', temporaryFolder()));
afterEach(() => void vi.unstubAllEnvs());

test('wrong code is traced to a flag and to one instance of its pass, whose diff shows the mistake', async () => {
  const report = await isolateExample('gcc-wrong-code.c');
  expect(report.failure).toMatchObject({ kind: 'miscompilation', summary: 'The program prints "5b" instead of "0b".' });
  expect(withRole(report, 'guilty')).toEqual(['tree-forwprop1', '-ftree-forwprop']);
  expect(withRole(report, 'pruned')).toEqual(expect.arrayContaining(['-ftree-pre', 'tree-forwprop2']));
  expect(withRole(report, 'kept')).toEqual(expect.arrayContaining(['tree-ssa', 'rtl-expand']));
  expect(report.notes.join()).toContain('faultline prepare --gcc');

  const gimple = await diffOf(report, '-ftree-forwprop');
  expect(gimple.before).toContain(' >> ');
  expect(gimple.before).not.toContain('r<<');
  expect(gimple.after).toContain('r<<');
  const rtl = await diffOf(report, 'rtl-reload');
  expect([rtl.before, rtl.after]).toEqual([
    expect.stringContaining('(rotate:QI'),
    expect.stringContaining('(rotate:QI'),
  ]);
  expect(rtl.after).not.toBe(rtl.before);
});

test('an internal error is traced to its pass, and can be replayed', async () => {
  const report = await isolateExample('gcc-crash.c');
  expect(report.failure.kind).toBe('crash');
  expect(report.failure.summary).toContain('in gen_conditions_for_pow_int_base');
  expect(withRole(report, 'guilty')).toEqual(['tree-cdce', '-ftree-builtin-call-dce']);

  const { before, after } = await diffOf(report, 'tree-cdce');
  expect(before).toContain('pow (');
  expect(after).toContain('internal compiler error');
  const { program, args } = await debugCommand({ report, options: {} }, host);
  expect(program).toMatch(/\/cc1$/);
  expect(args).toContain('-fno-tree-pre');
  expect(args).not.toContain('-fno-tree-builtin-call-dce');
});

test('a failure that does not show is told from bad input', async () => {
  await expect(isolateExample('gcc-crash.c', { args: ['-O0'] })).rejects.toMatchObject({ kind: 'not-reproduced' });
  await expect(isolateText('int f(void) { return }', ['-O2'])).rejects.toMatchObject({
    kind: 'bad-input',
    message: expect.stringMatching(/pasted\.c:1:22: error: expected expression/),
  });
  for (const flag of ['-fno-such-flag', '-march=no-such-processor']) {
    await expect(isolateText('int x;', [flag])).rejects.toMatchObject({
      kind: 'bad-input',
      message: expect.stringContaining('no-such'),
    });
  }
});

test('prepare says what is wrong with a checkout or a build', async () => {
  const source = temporaryFolder({ 'gcc/BASE-VER': '12.2.0\n', 'gcc/passes.def': '' });
  const plainBuild = temporaryFolder({ 'gcc/cc1': '', 'gcc/xgcc': '' });
  await expect(prepare({ gcc: true, source: temporaryFolder() }, host)).rejects.toThrow(/not a GCC checkout/);
  await expect(prepare({ gcc: true, libraries: ['IR'] }, host)).rejects.toThrow(/instrumented as a whole/);
  await expect(prepare({ source, build: temporaryFolder() }, host)).rejects.toThrow(/holds no cc1/);
  await expect(prepare({ source, build: plainBuild }, host)).rejects.toThrow(/--enable-coverage/);
});

test('a coverage build is measured as it is, until its source is edited', async () => {
  const lines = [
    '#include <stdio.h>',
    'int main(int count, char **) {',
    '  if (count > 1)',
    '    puts("optimising");',
    '}',
  ];
  const source = temporaryFolder({
    'gcc/BASE-VER': '13.1.0\n',
    'gcc/passes.def': '',
    'gcc/passes.cc': lines.join('\n'),
  });
  const build = temporaryFolder({ 'gcc/xgcc': '' });
  const compile = execa({ cwd: join(build, 'gcc') });
  await compile('g++', ['--coverage', '-c', join(source, 'gcc/passes.cc')]);
  await compile('g++', ['--coverage', 'passes.o', '-o', 'cc1']);
  const prepared = await prepare({ source, build }, host);
  expect(prepared).toMatchObject({ family: 'gcc', version: '13.1.0', libraries: ['cc1'] });

  const { cc1 } = (await resolveToolchain({ family: 'gcc' }, host)).tools;
  const coveredLines = (...args: string[]) =>
    withSession({}, host, async (session) => {
      const probe = (await openProbe(cc1!, session))!;
      const { coverage } = await probe.run({ file: cc1!.path, args }, { coverage: true });
      return [...coverage!.blocks].map((block) => probe.map.locate(block)!).map(({ path, line }) => `${path}:${line}`);
    });
  expect(await coveredLines('-O2')).toContain('gcc/passes.cc:4');
  expect(await coveredLines()).toContain('gcc/passes.cc:3');
  expect(await coveredLines()).not.toContain('gcc/passes.cc:4');

  appendFileSync(join(source, 'gcc/passes.cc'), '\n');
  await expect(prepare({ source, build }, host)).rejects.toThrow('gcc/passes.cc is newer than the coverage build');
});
