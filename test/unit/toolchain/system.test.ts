import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import type { Host } from '../../../server/base/protocol/operations';
import { temporaryFolder } from '../../support/cli';

const host: Host = { signal: new AbortController().signal, log() {}, progress() {} };

/** Loads the toolchain code afresh, on a system that has only these shell scripts. */
async function systemWith(scripts: Record<string, string>, ...morePath: string[]) {
  const bin = temporaryFolder(
    Object.fromEntries(Object.entries(scripts).map(([name, text]) => [name, `#!/bin/sh\n${text}\n`])),
  );
  for (const name of Object.keys(scripts)) chmodSync(join(bin, name), 0o755);
  vi.stubEnv('PATH', [bin, ...morePath].join(delimiter));
  vi.stubEnv('FAULTLINE_CACHE', temporaryFolder());
  vi.resetModules();
  const folder = '../../../server/operations/toolchains';
  return {
    bin,
    ...(await import(`${folder}/catalogue`)),
    ...(await import(`${folder}/prepare`)),
    ...(await import(`${folder}/resolve`)),
  };
}

const llvm = (version: string) => `echo "LLVM version ${version}"`;

test('the LLVM on PATH is the default, though a newer one is installed', async () => {
  const system = await systemWith({ opt: llvm('16.0.6'), 'opt-22': llvm('22.1.0'), 'llc-22': '', 'opt-9': 'exit 1' });
  expect((await system.listToolchains()).map(({ id, default: isDefault }) => [id, isDefault])).toEqual([
    ['stock-llvm-16', true],
    ['stock-llvm-22', false],
  ]);
  await system.chooseToolchain('stock-llvm-22');
  const { tools } = await system.resolveToolchain({ family: 'llvm' }, host);
  expect([tools.opt?.path, tools.llc?.path]).toEqual(['opt-22', 'llc-22'].map((name) => join(system.bin, name)));
  await expect(system.removeToolchain('stock-llvm-22')).rejects.toThrow('Only prepared toolchains');
  await expect(system.removeToolchain('..')).rejects.toThrow('There is no toolchain ".."');
});

test('an LLVM that is too old is passed over, with a note', async () => {
  const system = await systemWith({ opt: llvm('14.0.6'), 'opt-19': llvm('19.1.7'), 'opt-22': llvm('22.1.0') });
  const { id, notes } = await system.resolveToolchain({ family: 'llvm' }, host);
  expect([id, notes]).toMatchObject(['stock-llvm-19', [{ code: 'stock-llvm-too-old', data: { found: '14.0.6' } }]]);
});

test('without compilers or apt, each message gives a way out', async () => {
  const system = await systemWith({});
  await expect(system.resolveToolchain({ family: 'llvm' }, host)).rejects.toThrow('no opt or clang on PATH');
  await expect(system.resolveToolchain({ family: 'gcc' }, host)).rejects.toThrow('prepare --gcc');
  await expect(system.prepare({}, host)).rejects.toThrow(/needs apt-get.*llvm-19-dev.*--source/);
});

test('missing packages are named, and installed only with consent', async () => {
  const { bin } = await systemWith(
    { 'dpkg-query': 'echo "installed present"', 'apt-get': 'echo "$@" >> "$0.log"', sudo: 'shift; exec "$@"' },
    '/usr/bin',
  );
  const { ensurePackages } = await import('../../../server/toolchain/debian/packages');
  const { Runner } = await import('../../../server/base/process/runner');
  const confirm = vi.fn<NonNullable<Host['confirm']>>().mockResolvedValueOnce(false).mockResolvedValueOnce(true);
  const ensure = (yes?: boolean) =>
    ensurePackages(
      ['present', 'absent'],
      { purpose: 'It', yes },
      { host: { ...host, confirm }, runner: new Runner(host.signal) },
    );

  await expect(ensure()).rejects.toThrow(/packages: absent\. .*--yes/);
  await ensure();
  await ensure(true);
  expect(confirm).toHaveBeenCalledTimes(2);
  expect(readFileSync(join(bin, 'apt-get.log'), 'utf8').match(/install .*/g)).toEqual(
    Array(2).fill('install -y --no-install-recommends absent'),
  );
});
