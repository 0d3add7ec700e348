import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { perform } from '../../server/operations';
import { faultline, isolateReport, projectRoot, temporaryFolder } from '../support/cli';

const host = { signal: new AbortController().signal, progress() {}, log() {} };
const example = (name) => readFileSync(join(projectRoot, 'examples', name), 'utf8');

/** The path of a report whose reproducer, and all the files around it, are gone. */
async function orphanedReport(files, args) {
  const cwd = temporaryFolder(files);
  const path = join(temporaryFolder(), 'report.json');
  const report = await isolateReport(['--budget', '0', '--output', path, ...args], { cwd });
  rmSync(cwd, { recursive: true });
  return { path, report };
}

async function guiltyDiff(report) {
  const step = report.steps.find(({ role }) => role === 'guilty').id;
  return perform('stepDiff', { report, step, options: {} }, host);
}

/** Nothing has been edited, so the only true answer is that the failure is still there. */
async function expectStillFailing(path) {
  const { stdout, exitCode } = await faultline(['check-fix', path, '--no-lit', '--budget', '0', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ fixed: false, reproducer: { passes: false } });
  expect(exitCode).toBe(1);
}

test('a report of C with local headers outlives its files', async () => {
  const files = {
    '.git/HEAD': '',
    'src/a.c': '#include "../common/first.h"\n',
    'common/first.h': '#include <second.h>\n',
    'include/second.h': example('crash.c'),
  };
  const { path, report } = await orphanedReport(files, ['src/a.c', '--', '-O2', '-Iinclude']);
  expect(Object.keys(report.case.headers)).toEqual(['../common/first.h', '../include/second.h']);
  expect((await guiltyDiff(report)).before).toContain('define ');
  await expectStillFailing(path);

  const comment = (await faultline(['export', path])).stdout;
  expect(comment).toContain('`../include/second.h`');
  expect(comment).toContain('-I../include');

  expect((await faultline(['reduce', path, '--report', path])).stdout).toMatch(/^; RUN: opt -passes=.*instcombine/);
  expect(JSON.parse(readFileSync(path, 'utf8')).reduction.passes).toContain('instcombine');
  expect((await faultline(['export', path])).stdout).toContain('Reduced from');
});

test("a report keeps its program's arguments and input", async () => {
  // The wrong value comes only from two arguments and the letter a.
  const needsInput = example('wrong-code.ll')
    .replace(
      '@main() {',
      '@main(i32 %count) {\n  %read = call i32 @getchar()\n  %sum = add i32 %read, %count\n  %isIt = icmp eq i32 %sum, 100\n  %debt = select i1 %isIt, i64 -4000000, i64 1',
    )
    .replace('@describe(i64 -4000000)', '@describe(i64 %debt)')
    .concat('declare i32 @getchar()\n');
  const args = ['a.ll', '--program-arg', 'x', '--program-arg', 'y z', '--stdin', 'input'];
  const { path, report } = await orphanedReport({ 'a.ll': needsInput, input: 'a' }, args);
  expect(report.failure.judge).toBe('program');
  const { before, after } = await guiltyDiff(report);
  expect(after).not.toBe(before);
  await expectStillFailing(path);
  expect((await faultline(['export', path])).stdout).toMatch(/arguments: `x 'y z'`[^]*Standard input:\n\n```text\na\n/);
  expect((await faultline(['reduce', path, '--timeout', '2'])).stdout).toMatch(/^; RUN: opt .*constraint-elimination/);
});

test("a report's script runs only once the user agrees", async () => {
  const script = join(temporaryFolder(), 'shifts.sh');
  writeFileSync(script, `#!/bin/sh\ntouch "$0.ran"\ngrep -q "= shl" "$1"\n`, { mode: 0o755 });
  const files = { 'a.ll': 'define i32 @twice(i32 %x) {\n  %sum = add i32 %x, %x\n  ret i32 %sum\n}\n' };
  const { path } = await orphanedReport(files, [
    'a.ll',
    '--test',
    script,
    '--toolchain',
    'stock-llvm-19',
    '--',
    '-passes=instcombine',
  ]);
  rmSync(`${script}.ran`);

  const refused = await faultline(['isolate', path]);
  expect([refused.exitCode, refused.stderr]).toEqual([2, expect.stringContaining(`test script ${script}`)]);
  expect(() => readFileSync(`${script}.ran`)).toThrow('ENOENT');
  expect((await isolateReport([path, '--yes'])).failure.judge).toBe('script');
});
