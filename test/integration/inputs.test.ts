import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { beforeAll, expect, test } from 'vitest';
import type { Report } from '../../server/base/protocol/report';
import { isolateReport, projectRoot, temporaryFolder } from '../support/cli';
import { aprEntry, crashScript, irForms, type Form } from '../support/input-forms';

const example = (name: string) => readFileSync(join(projectRoot, 'examples', name), 'utf8');
const ir = example('crash.ll').replace(/^;.*\n/gm, '');
const harmless = 'define void @f() {\n  ret void\n}\n';
const flag = '-passes=sroa,instcombine';

function isolateFiles(files: Form['files'], ...args: string[]): Promise<Report> {
  return isolateReport([join(temporaryFolder(files), Object.keys(files)[0]!), '--ranker', 'compscan', ...args]);
}

const essence = ({ failure, steps, files }: Report) => ({
  signature: failure.signature,
  steps,
  topFile: files[0]!.path,
});

let clean: Report;
beforeAll(async () => {
  clean = await isolateReport(['examples/crash.ll', '--ranker', 'compscan', '--', flag]);
});

// The unit tests cover every form. These stand for their families.
const families = [
  'UTF-16',
  'odd characters in the path',
  'a stack dump beside its source',
  'an issue with a transcript',
];

test.each(irForms(ir, flag).filter(({ name }) => families.includes(name)))(
  '$name gives the result of the clean file',
  async ({ files }) => {
    expect(essence(await isolateFiles(files))).toEqual(essence(clean));
  },
);

test('bitcode gives the result of the clean file', async () => {
  const { stdout } = await execa('llvm-as-19', { input: ir, encoding: 'buffer', stripFinalNewline: false });
  const report = await isolateFiles({ 'a.bc': stdout }, '--', flag);
  expect(essence(report)).toEqual(essence(clean));
  expect(report.reproducer.text).toBe(Buffer.from(stdout).toString('base64'));
});

test('an APR entry is tried until a test fails, and its base commit is compared', async () => {
  const report = await isolateFiles({
    'entry.json': JSON.stringify(aprEntry(`opt ${flag} -S < %s`, { harmless, failing: ir })),
  });
  expect(essence(report)).toEqual(essence(clean));
  expect(report.reproducer.origin).toBe('test failing');
  expect(report.notes).toContainEqual(expect.stringContaining('base commit abab'));
});

test("clang's crash script finds the same crash through its -cc1 line", async () => {
  const report = await isolateFiles(crashScript(example('crash.c'), '-O2'));
  expect(report.command.args[0]).toBe('-cc1');
  expect(report.failure.signature).toBe(clean.failure.signature);
  expect(report.steps.filter(({ role }) => role === 'guilty')).toMatchObject([{ name: 'instcombine' }]);
});
