import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { Runner } from '../../server/base/process/runner';
import { linkAssembly, linkIr } from '../../server/components/llvm/link';
import { perform } from '../../server/operations';
import { checkFix } from '../../server/operations/check-fix';
import { isolate } from '../../server/operations/isolate';
import { withSession } from '../../server/operations/session';
import { prepare } from '../../server/operations/toolchains/prepare';
import { lookUp, resolveToolchain } from '../../server/operations/toolchains/resolve';
import { mergeBaseOf } from '../../server/toolchain/build/upstream';
import { diagnostic } from '../../server/base/diagnostics';
import { newestLlvm } from '../support/installed';
import {
  divideAssertion,
  divideCrash,
  divideFix,
  dividePass,
  divideTests,
  onePassCheckout,
} from '../support/one-pass-llvm';
import { recordingHost, runOpt, tinyCheckout } from '../support/tiny-llvm';

const host = recordingHost();
const source = { name: 'crash.ll', text: divideCrash };
const combine = 'lib/Transforms/InstCombine/Combine.cpp';
const onePass = async () => onePassCheckout((await lookUp({ id: 'debian-llvm-19', family: 'llvm' }, host)).sourceRoot!);

/** Puts the checkout on `work`, whose upstream is `main`. `pull` brings a change to both. */
async function withUpstream({ git }: ReturnType<typeof tinyCheckout>) {
  const commit = async () => void [await git('add', '-A'), await git('commit', '-m', 'a change')];
  await git('init', '-b', 'main');
  await commit();
  await git('switch', '-c', 'work', '--track');
  const pull = async (change: () => void) => {
    await git('switch', 'main');
    change();
    await commit();
    await git('switch', 'work');
    await git('rebase');
  };
  return { commit, pull };
}

test('the baseline follows the merge base through pulls, commits, header edits and branches', async () => {
  const checkout = tinyCheckout();
  const { source, build, cmake, ninja, edit, git, state } = checkout;
  const { commit, pull } = await withUpstream(checkout);
  await cmake('clang++-19');
  await prepare({ source, build, libraries: ['InstCombine'] }, host);
  const outputs = async () => {
    const [host, before] = [recordingHost(), state().filter((it) => !/^\.git /.test(it))];
    const after = await runOpt(await resolveToolchain({ family: 'llvm' }, host), 5);
    const baseline = await runOpt(await resolveToolchain({ family: 'llvm', baseline: true }, host), 5);
    expect(state().filter((it) => !/^\.git /.test(it))).toEqual(before);
    return { baseline, after, compiled: host.compiled };
  };

  // Faultline never sees the pulled commit without the edit, and the user's build has the edit too.
  await pull(() => edit(combine, '+ 1', '+ 2'));
  edit('include/llvm/IR/Value.h', '100', '101');
  await commit();
  edit('lib/Transforms/Scalar/Scale.cpp', '* 10', '* 20');
  await ninja();
  expect(await outputs()).toMatchObject({ baseline: '270', after: '441' });

  await commit();
  await git('switch', '-c', 'other', '--track', 'main');
  for (const [from, to] of ['23', '34', '45', '56']) {
    edit(combine, `+ ${from}`, `+ ${to}`);
    expect(await outputs()).toMatchObject({ baseline: '270', after: `${250 + 10 * Number(to)}` });
  }
  await commit();
  await git('switch', 'work');
  await ninja();
  expect(await outputs()).toEqual({ baseline: '270', after: '441', compiled: [] });

  await git('branch', '--unset-upstream');
  expect(await outputs()).toMatchObject({ baseline: '260', after: '441' });
});

test('an edit to a .td file needs tools from before it', async () => {
  const checkout = tinyCheckout();
  const { source, build, cmake, ninja, edit } = checkout;
  const { commit, pull } = await withUpstream(checkout);
  await cmake('clang++-19');
  await prepare({ source, build, libraries: ['InstCombine'] }, host);
  const baseline = () => resolveToolchain({ family: 'llvm', baseline: true }, host);
  edit('include/llvm/IR/Seed.td', '3', '5');
  await commit();
  await ninja();
  expect(await runOpt(await baseline(), 5)).toBe('260');
  await pull(() => edit(combine, '+ 1', '+ 2'));
  await ninja();
  await expect(baseline()).rejects.toThrow(
    /only your own build can undo the change to \S+Seed\.td\. Set the edit aside/,
  );
});

test('a branch that was pushed still starts where it left the main branch', async () => {
  const checkout = tinyCheckout();
  const { source, folder, git, edit } = checkout;
  const { commit } = await withUpstream(checkout);
  const mergeBase = () => mergeBaseOf(source, new Runner(host.signal));
  const head = async () => (await git('rev-parse', 'HEAD')).stdout;
  const start = await head();
  await git('init', '--bare', join(folder, 'fork'));
  await git('remote', 'add', 'origin', join(folder, 'fork'));
  edit(combine, '+ 1', '+ 2');
  await commit();
  await git('push', '-u', 'origin', 'main', 'work');
  await git('config', 'user.email', 'a@b');
  expect(await mergeBase()).toEqual({ upstream: 'origin/main', commit: start });
  // Other people's commits make it a shared branch, such as a release's.
  await git('config', 'user.email', 'c@d');
  expect(await mergeBase()).toEqual({ upstream: 'origin/work', commit: await head() });
});

test('a committed fix of a pulled bug is checked, with the tools that the build lacks', async () => {
  const checkout = await onePass();
  const { source: root, build, cache, ninja, edit, state } = checkout;
  const testRunning = (tool: string, check: string) =>
    writeFileSync(
      join(root, divideTests, `${tool}.ll`),
      `; RUN: opt %s | ${tool} - | FileCheck %s\n; CHECK: ${check}\n@g = global i8 0\n`,
    );
  testRunning('llvm-dis', '@g');
  testRunning('llvm-nm', 'no such symbol');
  edit(dividePass, divideAssertion, divideFix);
  const { commit, pull } = await withUpstream(checkout);
  await ninja();
  const { id } = await prepare({ source: root, build, libraries: ['Divide'] }, host);

  await pull(() => edit(dividePass, divideFix, divideAssertion));
  await ninja();
  edit(dividePass, divideAssertion, divideFix);
  await commit();
  await ninja();
  const before = state();
  const result = await checkFix({ source, lit: true, budget: 12, variants: 0 }, host);
  expect(result).toMatchObject({ fixed: true, changedFiles: [`llvm/${dividePass}`], mergeBase: { upstream: 'main' } });
  expect(result.lit).toMatchObject({
    total: 3,
    failedBefore: [],
    notRun: [`${divideTests}/llvm-nm.ll`],
  });
  expect(result.notes.join()).toContain(`Run "ninja -C ${build} llvm-nm"`);

  expect((await perform('regressionTest', { source }, host)).text).toContain('CHECK');
  expect(readdirSync(join(cache, 'toolchains', id, 'helpers'))).toContain('llvm-reduce');
  expect([state(), existsSync(join(build, 'bin/llvm-reduce'))]).toEqual([before, false]);
});

test('stale tools never say that a failure has gone', async () => {
  const { source: root, build, edit } = await onePass();
  await prepare({ source: root, build, libraries: ['Divide'] }, host);
  edit(dividePass, divideAssertion, divideFix);
  await expect(isolate({ source }, host)).rejects.toThrow('gone with your edit');
  edit(dividePass, divideFix, divideAssertion);
  edit('CMakeLists.txt', 'project(', '# A pulled change.\nproject(');
  await expect(isolate({ source }, host)).rejects.toThrow(/stale.*Run "ninja/);
});

test('on demand, an isolation instruments the library that it needs', async () => {
  const { source: root, build } = await onePass();
  const preparing = recordingHost();
  await prepare({ source: root, build, onDemand: true }, preparing);
  expect(preparing.compiled).toEqual([]);
  const report = await isolate({ source, budget: 12 }, host);
  expect([report.toolchain.libraries, report.files[0]!.path]).toEqual([['Divide'], `llvm/${dividePass}`]);
  expect(report.notes.join()).not.toContain('clang');
});

test("a Debug build's own debug information is left out of the link", async () => {
  const { source, build, cmake } = tinyCheckout();
  await cmake('clang++-19', '-DCMAKE_BUILD_TYPE=Debug');
  await prepare({ source, build, libraries: ['InstCombine'] }, host);
  const { tools } = await resolveToolchain({ family: 'llvm' }, host);
  const { stdout } = await execa('llvm-dwarfdump-19', ['--show-sources', tools.opt!.path]);
  expect([stdout.includes('Combine.cpp'), stdout.includes('Scale.cpp')]).toEqual([true, false]);
});

test("an older clang gets objects, and never the checkout's IR or assembly", async () => {
  const [newer, older] = await Promise.all(
    [newestLlvm, '19'].map((major) => resolveToolchain({ id: `stock-llvm-${major}`, family: 'llvm' }, host)),
  );
  const notes = [diagnostic('system-clang-used', { version: older!.version })];
  const toolchain = { ...newer!, notes, tools: { ...newer!.tools, clang: older!.tools.clang } };
  const ir = 'define i32 @main(i32 %n, ptr captures(none) %words) {\n  ret i32 7\n}\n';
  const { stdout: assembly } = await execa(newer!.tools.llc!.path, { input: ir });
  await withSession({}, host, async (session) => {
    const context = { toolchain, session };
    // clang 19 knows neither the attribute nor the directive.
    const built = [linkIr(ir, [], context), linkAssembly(`${assembly}\n.data\n.base64 "AA=="\n`, [], context)];
    for (const path of await Promise.all(built)) expect((await execa(path!, { reject: false })).exitCode).toBe(7);
  });
});

test("a link that fails shows the linker's own error", async () => {
  const text = 'int absent(void);\nint main(void) { return absent(); }\n';
  await expect(isolate({ source: { name: 'a.c', text }, args: ['-O2'] }, host)).rejects.toThrow(/undefined.*absent/);
});
