import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { wordsOf } from '../../server/base/diagnostics';
import { Runner } from '../../server/base/process/runner';
import { findLlvmCheckouts } from '../../server/components/llvm/build/cmake/checkout';
import { pendingWork } from '../../server/components/llvm/build/cmake/outdated';
import { withSession } from '../../server/operations/session';
import { chooseToolchain, listToolchains, removeToolchain } from '../../server/operations/toolchains/catalogue';
import { prepare } from '../../server/operations/toolchains/prepare';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { openProbe } from '../../server/toolchain/coverage/probes';
import type { Toolchain } from '../../server/toolchain/types';
import { temporaryFolder } from '../support/cli';
import { recordingHost, runOpt, tinyCheckout } from '../support/tiny-llvm';

const clang = 'clang++-19';
const release = '-DCMAKE_BUILD_TYPE=Release';
const libraries = ['InstCombine'];
const resolve = (host = recordingHost()) => resolveToolchain({ family: 'llvm' }, host);

function coveredLines({ tools }: Toolchain, number: number): Promise<string[]> {
  return withSession({}, recordingHost(), async (session) => {
    const probe = (await openProbe(tools.opt!, session))!;
    const { coverage } = await probe.run({ file: tools.opt!.path, args: [String(number)] }, { coverage: true });
    const locations = [...coverage!.blocks].flatMap((block) => probe.map.locate(block) ?? []);
    return locations.map(({ path, line }) => `${path}:${line}`);
  });
}

describe.each([
  [clang, release],
  ['g++', '-DCMAKE_BUILD_TYPE=Debug'],
])('a build by %s with %s', (compiler, type) => {
  test.each(['BUILD_SHARED_LIBS=OFF', 'BUILD_SHARED_LIBS=ON', 'LLVM_LINK_LLVM_DYLIB=ON'])(
    'with %s gains coverage and assertions, and is left untouched',
    async (layout) => {
      const { source, build, cmake, state } = tinyCheckout();
      await cmake(compiler, type, `-D${layout}`);
      const before = state();
      await prepare({ source, build, libraries }, recordingHost());
      const toolchain = await resolve();

      expect(toolchain).toMatchObject({ libraries, sourceRoot: source, version: '19.1.0', default: true });
      expect(toolchain.notes.map(({ code }) => code)).toContain('system-clang-used');
      expect([await runOpt(toolchain, 5), await runOpt(toolchain, 13)]).toEqual(['260', 'SIGABRT']);
      const oddLine = 'llvm/lib/Transforms/InstCombine/Combine.cpp:12';
      expect(await coveredLines(toolchain, 5)).toContain(oddLine);
      expect(await coveredLines(toolchain, 4)).not.toContain(oddLine);
      expect(state()).toEqual(before);
    },
  );
});

test('edits are noticed, and only what they touch is recompiled', async () => {
  const { source, build, cmake, ninja, edit } = tinyCheckout();
  await cmake(clang, release);
  await prepare({ source, build, libraries }, recordingHost());
  const check = async (output: string, compiled: string[]) => {
    const host = recordingHost();
    const toolchain = await resolve(host);
    expect([await runOpt(toolchain, 5), host.compiled.sort()]).toEqual([output, compiled]);
    return toolchain.notes.map((note) => wordsOf(note)).find((note) => note.includes('stale'));
  };

  await check('260', []);
  edit('lib/Transforms/InstCombine/Combine.cpp', '+ 1', '+ 2');
  await check('270', ['Combine.cpp']);
  edit('lib/Transforms/InstCombine/Combine.cpp', '+ 2', '+ 1');
  await check('260', []);

  edit('lib/Transforms/Scalar/Scale.cpp', '* 10', '* 20');
  await check('420', ['Scale.cpp']);
  edit('include/llvm/IR/Value.h', '100', '101');
  await check('421', [
    'Combine.cpp',
    'Parity.cpp',
    'Print.cpp',
    'Scale.cpp',
    'Value.cpp',
    'opt.cpp',
    'the common headers',
  ]);

  edit('lib/Transforms/Scalar/Scale.cpp', '* 20', '* twenty');
  expect(await check('421', ['Scale.cpp'])).toMatch(/Scale\.cpp:3:\d+: use of undeclared identifier 'twenty'/);
  edit('lib/Transforms/Scalar/Scale.cpp', '* twenty', '* 20');

  edit('include/llvm/IR/Seed.td', '3', '5');
  expect(await check('421', [])).toMatch(/llvm\/include\/llvm\/IR\/Seed\.td\. Run "ninja/);
  await ninja();
  expect(await check('621', ['Combine.cpp', 'Value.cpp', 'the common headers'])).toBeUndefined();
});

test('a generator that Ninja runs every time, for want of a depfile, is no pending work', async () => {
  const graph = `rule generate
  command = cmp -s $in $out || cp $in $out
  restat = 1
rule compile
  command = cat $in > $out
build Types.inc: generate Types.td
  depfile = CMakeFiles/d/never-written.d
build opt: compile Types.inc opt.cpp
`;
  const build = temporaryFolder({ 'build.ninja': graph, 'Types.td': '', 'opt.cpp': '' });
  const isBehind = async () => !!(await pendingWork(build, ['opt'], new Runner(recordingHost().signal)));
  for (const edited of ['Types.td', 'opt.cpp']) {
    writeFileSync(join(build, edited), 'an edit');
    expect(await isBehind()).toBe(true);
    await execa('ninja', ['-C', build]);
    expect(await isBehind()).toBe(false);
  }
});

test('libraries add up, a launcher is used, and a new commit is noticed', async () => {
  const { folder, source, build, cmake, git } = tinyCheckout();
  const launcher = join(folder, 'launcher');
  writeFileSync(launcher, '#!/bin/sh\necho "$@" >> "$0.log"\nexec "$@"\n', { mode: 0o755 });
  await git('init');
  await git('commit', '--allow-empty', '-m', 'first');
  await cmake(clang, `-DCMAKE_CXX_COMPILER_LAUNCHER=${launcher}`);

  await prepare({ source, build, libraries }, recordingHost());
  expect(readFileSync(`${launcher}.log`, 'utf8')).toMatch(/-fsanitize-coverage.*Combine\.cpp/);
  const host = recordingHost();
  const both = await prepare({ source: join(source, 'llvm'), build, libraries: ['llvmscalaropts'] }, host);
  expect([both.libraries, host.compiled]).toEqual([['InstCombine', 'Scalar'], ['Scale.cpp']]);
  const more = await prepare({ toolchain: both.id, libraries: ['Analysis'] }, recordingHost());
  expect([more.id, more.libraries]).toEqual([both.id, ['Analysis', 'InstCombine', 'Scalar']]);
  await expect(prepare({ toolchain: both.id, source }, recordingHost())).rejects.toThrow('give only --libraries');

  await git('commit', '--allow-empty', '-m', 'second');
  expect((await resolve()).commit).toBe((await git('rev-parse', 'HEAD')).stdout);
});

test('a checkout alone gets a build in the cache, beside other toolchains', async () => {
  const { folder, source, build, cache, cmake, edit } = tinyCheckout();
  expect(await findLlvmCheckouts([folder])).toEqual([{ source }]);
  const own = await prepare({ source }, recordingHost());
  expect(own.libraries).toEqual(['IR', 'Analysis', 'InstCombine', 'Scalar']);
  edit('include/llvm/IR/Seed.td', '3', '5');
  expect(await runOpt(await resolve(), 5)).toBe('360');

  await cmake(clang);
  expect(await findLlvmCheckouts([source])).toEqual([{ source, build }]);
  const theirs = await prepare({ source, build, libraries }, recordingHost());
  const defaultId = async () => (await resolve()).id;
  expect(await defaultId()).toBe(theirs.id);
  await chooseToolchain(own.id);
  expect(await defaultId()).toBe(own.id);
  expect((await listToolchains()).find(({ id }) => id === own.id)?.sizeBytes).toBeGreaterThan(0);

  await removeToolchain(own.id);
  expect(await defaultId()).toBe(theirs.id);
  expect([existsSync(join(cache, 'toolchains', own.id)), existsSync(source)]).toEqual([false, true]);
  await expect(resolveToolchain({ id: own.id, family: 'llvm' }, recordingHost())).rejects.toThrow(theirs.id);
});

test.each([
  ['llvm-cov', clang, '-fprofile-instr-generate -fcoverage-mapping'],
  ['gcov', 'g++', '--coverage'],
])('a coverage build for %s is used as it is', async (kind, compiler, flags) => {
  const { source, build, cmake, edit, state } = tinyCheckout();
  await cmake(compiler, `-DCMAKE_CXX_FLAGS=${flags}`, '-DBUILD_SHARED_LIBS=ON');
  const [before, host] = [state(), recordingHost()];
  await prepare({ source, build }, host);
  const { path, instrumentation } = (await resolve()).tools.opt!;
  expect([path, host.compiled, state()]).toEqual([join(build, 'bin/opt'), [], before]);
  expect(instrumentation).toMatchObject({
    kind,
    binaries: expect.arrayContaining([path, join(build, 'lib/libLLVMCore.so.19.1')]),
  });

  edit('lib/IR/Value.cpp', 'atoi(Text)', '1');
  expect(wordsOf((await resolve()).notes[0]!)).toMatch(/stale.*llvm\/lib\/IR\/Value\.cpp/);
});

test('a request that cannot work names its cause', async () => {
  const { folder, source, build, cmake } = tinyCheckout();
  const refused = (request: Parameters<typeof prepare>[0]) => expect(prepare(request, recordingHost())).rejects;
  await refused({ build }).toThrow('--build needs --source');
  await refused({ source: folder }).toThrow('top of an llvm-project checkout');
  await refused({ source, build }).toThrow('has no CMakeCache.txt');
  await cmake(clang);
  await refused({ source, build, libraries: ['Vectorise'] }).toThrow('IR, Analysis, InstCombine, Scalar');
  await refused({ source, build, backend: ['X86'] }).toThrow('--backend needs llc');
  await execa('ninja', ['-C', build, 'clean']);
  await refused({ source, build }).toThrow('opt is not fully built');
  expect((await listToolchains()).filter(({ libraries }) => libraries.length)).toEqual([]);
});

test('sccache is not given a compile with a precompiled header', async () => {
  const { folder, source, build, cmake } = tinyCheckout();
  const sccache = join(folder, 'sccache');
  writeFileSync(sccache, '#!/bin/sh\ncase "$*" in *-include-pch*) touch "$0.misled";; esac\nexec "$@"\n', {
    mode: 0o755,
  });
  await cmake(clang, `-DCMAKE_CXX_COMPILER_LAUNCHER=${sccache}`);
  await prepare({ source, build, libraries }, recordingHost());
  expect([await runOpt(await resolve(), 5), existsSync(`${sccache}.misled`)]).toEqual(['260', false]);
});

test.each([
  ['a unity build', clang, '-DCMAKE_UNITY_BUILD=ON'],
  ['an LTO build', clang, '-DCMAKE_CXX_FLAGS=-flto=thin -fuse-ld=lld-19'],
  ['an LTO build', 'g++', '-DCMAKE_CXX_FLAGS=-flto'],
])('%s by %s is refused by name', async (name, compiler, option) => {
  const { source, build, cmake } = tinyCheckout();
  await cmake(compiler, option);
  await expect(prepare({ source, build }, recordingHost())).rejects.toThrow(`${build} is ${name}`);
});
