import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { prepare } from '../../server/operations/toolchains/prepare';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { storedIds, toolchainDirectory } from '../../server/toolchain/store';
import { faultline } from '../support/cli';
import { recordingHost, runOpt, tinyCheckout } from '../support/tiny-llvm';

const resolve = () => resolveToolchain({ family: 'llvm' }, recordingHost());

/** Its launcher runs a given shell command in place of compiling Scale.cpp, the last file. */
async function checkoutWithTrap() {
  const checkout = tinyCheckout();
  const launcher = join(checkout.folder, 'launcher');
  const script = 'case "$*" in *Scale.cpp*) [ -e "$0.trap" ] && . "$0.trap";; esac\nexec "$@"';
  writeFileSync(launcher, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  await checkout.cmake('clang++-19', `-DCMAKE_CXX_COMPILER_LAUNCHER=${launcher}`);
  const request = { source: checkout.source, build: checkout.build, jobs: 1 };
  return { ...checkout, request, launcher, trap: `${launcher}.trap` };
}

test('a killed prepare resumes where it stopped', async () => {
  const { source, build, cache, request, launcher, trap } = await checkoutWithTrap();
  writeFileSync(trap, 'touch "$0.reached"; exec sleep 600');
  const args = ['prepare', '--source', source, '--build', build, '--jobs', '1'];
  const child = faultline(args, { env: { FAULTLINE_CACHE: cache } });
  await vi.waitUntil(() => existsSync(`${launcher}.reached`), { timeout: 120_000 });
  child.kill('SIGKILL');
  await child;
  expect((await resolve()).id).toMatch(/^stock-/);

  rmSync(trap);
  const host = recordingHost();
  await prepare(request, host);
  expect(host.compiled).toContain('Scale.cpp');
  expect(host.compiled).not.toContain('Value.cpp');
  expect(await runOpt(await resolve(), 5)).toBe('260');
});

test('a full disk is named, and leaves the toolchain as it was', async () => {
  const { request, trap, edit } = await checkoutWithTrap();
  await prepare({ ...request, libraries: ['IR'] }, recordingHost());

  writeFileSync(trap, 'exec "$@" -o /dev/full');
  await expect(prepare(request, recordingHost())).rejects.toThrow(/disk that holds .* is full/);
  rmSync(trap);
  const nextWrite = join(toolchainDirectory(storedIds()[0]!), 'baseline/partial');
  mkdirSync(dirname(nextWrite), { recursive: true });
  symlinkSync('/dev/full', nextWrite);
  edit('lib/IR/Value.cpp', '#include', '// An edit.\n#include');
  await expect(prepare(request, recordingHost())).rejects.toThrow(/disk that holds .* is full/);

  const toolchain = await resolve();
  expect([toolchain.libraries, await runOpt(toolchain, 5)]).toEqual([['IR'], '260']);
  rmSync(nextWrite);
  expect((await prepare(request, recordingHost())).libraries).toHaveLength(4);
});

test('two at once take turns, and what is damaged afterwards is made again', async () => {
  const { request } = await checkoutWithTrap();
  await Promise.all(['IR', 'Scalar'].map((name) => prepare({ ...request, libraries: [name] }, recordingHost())));
  const toolchain = await resolve();
  expect(toolchain.libraries).toEqual(['IR', 'Scalar']);

  rmSync(toolchain.tools.opt!.path);
  for (const name of ['digests.json', 'watched.json'])
    writeFileSync(join(toolchainDirectory(toolchain.id), name), '[["cut');
  expect(await runOpt(await resolve(), 5)).toBe('260');
});
