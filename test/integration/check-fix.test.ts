import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { perform } from '../../server/operations';
import { checkFix } from '../../server/operations/check-fix';
import { faultline } from '../support/cli';
import {
  divideAssertion as assertion,
  divideCrash as text,
  divideFix as fix,
  dividePass as pass,
  divideTests as tests,
  preparedOnePass,
} from '../support/one-pass-llvm';
import { recordingHost } from '../support/tiny-llvm';

const source = { name: 'crash.ll', text };
const host = recordingHost();
const check = (lit: boolean, more = {}) => checkFix({ source, lit, budget: 12, variants: 0, ...more }, host);

test('check-fix tells a real fix from none, a narrow one, a harmful one and one that does not build', async () => {
  const { source: root, edit, state } = await preparedOnePass();
  const checkWith = async (replacement: string, lit = false, more = {}) => {
    edit(pass, assertion, replacement);
    const before = state();
    const result = await check(lit, more);
    expect(state()).toEqual(before);
    edit(pass, replacement, assertion);
    return result;
  };

  expect(await check(true)).toMatchObject({ fixed: false, changedFiles: [], reproducer: { passes: false } });
  const healthy = { name: 'healthy.ll', text: text.replace('udiv', 'add') };
  await expect(check(false, { source: healthy })).rejects.toMatchObject({ kind: 'cannot-judge' });

  const onlyThisInput = 'if (!__builtin_strcmp(LLVMPrintValueToString(Division), "  %r = udiv i32 %x, %y")) return;';
  const hangOnOthers = 'for (volatile int Spin = !LLVMIsAConstantInt(Divisor); Spin;);';
  const narrow = await checkWith(`${onlyThisInput} ${hangOnOthers}`, false, { timeoutSeconds: 1 });
  expect(narrow).toMatchObject({
    fixed: false,
    reproducer: { passes: true },
    summary: expect.stringContaining('narrow'),
  });
  expect(narrow.witnesses!.stillFailing[0]!.status).toBe('hangs');

  const onlyThisWidth = 'if (LLVMTypeOf(Divisor) == LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(Divisor))))';
  const nextBug = await checkWith(`${onlyThisWidth} ${fix} ${assertion}`, false, { variants: 6 });
  expect(nextBug).toMatchObject({ fixed: false, witnesses: { stillFailing: [] } });
  expect(nextBug.variants!.failing[0]).toMatchObject({
    cause: 'same-bug',
    description: expect.stringMatching(/^i32 becomes/),
  });

  // No reading of the patch shows that this condition always holds.
  const harmful = await checkWith('if (Divisor) return;', true);
  expect(harmful).toMatchObject({
    fixed: false,
    objections: [{ message: expect.stringContaining('switches divide off') }],
    lit: {
      newFailures: [`${tests}/by-two.ll`],
      changes: [{ status: 'right', diff: expect.stringMatching(/^-.*lshr/m) }],
    },
  });
  expect(harmful.lit!.checksPatch).toMatch(/^--- a\/llvm\/test.*by-two.ll\n[^]*^-; CHECK-NEXT: .*lshr/m);
  expect(harmful.comparison!.changed.map(({ name }) => name)).toContain(`${tests}/by-two.ll`);

  const unasserted = 'Divisor = LLVMIsAConstantInt(Divisor) ? Divisor : LLVMConstNull(LLVMTypeOf(Divisor));';
  expect(await checkWith(unasserted)).toMatchObject({ fixed: false, objections: [{ kind: 'assertion', line: 8 }] });
  expect(await checkWith(unasserted, false, { assertionWasWrong: true })).toMatchObject({ fixed: true });

  const wrongCode = await checkWith(
    'if (!LLVMIsAConstantInt(Divisor)) Divisor = LLVMConstInt(LLVMTypeOf(Divisor), 2, 0);',
  );
  expect(wrongCode).toMatchObject({ fixed: false, reproducer: { passes: false, status: 'wrong' } });

  const broken = await checkWith('undeclared();');
  expect(broken).toMatchObject({ fixed: false, compileErrors: [{ path: join(root, 'llvm', pass), line: 7 }] });

  writeFileSync(join(root, 'llvm/lib/Transforms/Divide/CMakeLists.txt'), 'add_library(LLVMDivide Divide.cpp New.cpp)');
  await expect(check(false)).rejects.toThrow('cannot rebuild the change to llvm/lib/Transforms/Divide/CMakeLists.txt');
});

test('a bug is traced to its commit, and its fix gets a test and a description', async () => {
  const { source: root, folder, edit, state } = await preparedOnePass();
  const env = { GIT_AUTHOR_NAME: 'Tester', GIT_COMMITTER_NAME: 'Tester', EMAIL: 'tester@example.com' };
  const sh = async (script: string) => (await execa('sh', ['-c', script], { cwd: root, env })).stdout;
  const commit = (subject: string) => sh(`git add -A && git commit -qm '${subject}'`);
  edit(pass, assertion, fix);
  await sh('git init -q');
  await commit('Start');
  edit(pass, fix, assertion);
  await commit('Assume a constant');
  appendFileSync(join(root, 'llvm', pass), '// The end.\n');
  await commit('Comment');
  const [crash, saved, emitted, description] = ['issue-12345.ll', 'report.json', 'new.ll', 'pr.md'].map((name) =>
    join(folder, name),
  );
  writeFileSync(crash!, text);
  const report = await perform('isolate', { source: { path: crash! }, budget: 0 }, host);
  writeFileSync(saved!, JSON.stringify(report));

  const { commits, versions } = await perform('since', { source: { report } }, host);
  expect(commits).toMatchObject([{ subject: 'Assume a constant', author: 'Tester', functions: ['rewriteDivision'] }]);
  expect(versions).toContainEqual(expect.objectContaining({ toolchain: report.toolchain.id, outcome: 'fail' }));
  expect(versions).toContainEqual(expect.objectContaining({ toolchain: 'stock-llvm-19', outcome: 'other' }));
  const printed = await faultline(['verdict', saved!, '--commands', '--good', 'HEAD~2', '--json']);
  const { bisectStart, bisectRuns } = JSON.parse(printed.stdout);
  expect(bisectStart).toContain(`-- llvm/${pass}`);
  expect(await sh(`${bisectStart} && ${bisectRuns.at(-1).command}`)).toContain(`${commits[0]!.hash} is the first bad`);
  await sh('git bisect reset');

  edit(pass, assertion, 'undeclared();');
  expect((await faultline(['verdict', saved!])).exitCode).toBe(125);
  edit(pass, 'undeclared();', fix);
  const before = state();
  const options = ['--budget', '12', '--variants', '6', '--emit-test', emitted!, '--describe', description!, '--json'];
  const checked = await faultline(['check-fix', saved!, ...options]);
  expect(checked.exitCode, checked.stderr).toBe(0);
  expect(state()).toEqual(before);
  const result = JSON.parse(checked.stdout);
  expect(result).toMatchObject({
    changedFiles: [`llvm/${pass}`],
    lit: { directories: [tests], total: 2, newFailures: [] },
    regressionTest: { path: `${tests}/pr12345.ll` },
  });
  expect(result.patch).toContain(`-  ${assertion}\n+  ${fix}\n`);
  expect(result.witnesses.total).toBeGreaterThan(0);
  const newTest = readFileSync(emitted!, 'utf8');
  expect(newTest).toMatch(/^; RUN: opt -passes=divide -S %s \| FileCheck %s\n[^]*^; CHECK-NEXT: .* udiv /m);
  expect(newTest).not.toContain('unused');
  expect(readFileSync(description!, 'utf8')).toMatch(/^\[Divide\] Fix crash in rewriteDivision\n[^]*pr12345.ll/);

  await expect(perform('reduce', { source }, host)).rejects.toMatchObject({ remedy: 'use-baseline' });
  expect((await perform('isolate', { source, baseline: true, budget: 0 }, host)).failure.kind).toBe('crash');
});

test('a stock compiler has no fix to check', async () => {
  await expect(check(false, { toolchain: 'stock-llvm-19' })).rejects.toThrow('Run faultline prepare');
});

test('tools that were built from an earlier edit never stand in for one that does not build', async () => {
  const { edit } = await preparedOnePass();
  const isolate = () => perform('isolate', { source, budget: 0 }, host);
  edit(pass, assertion, fix);
  await expect(isolate()).rejects.toMatchObject({ diagnostic: { code: 'gone-with-edit' } });
  edit(pass, fix, 'undeclared();');
  await expect(isolate()).rejects.toMatchObject({
    diagnostic: { code: 'edit-not-built' },
    message: expect.stringContaining('undeclared'),
  });
});
