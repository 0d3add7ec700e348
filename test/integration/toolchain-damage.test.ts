import { chmodSync, cpSync, readdirSync, renameSync, statSync, symlinkSync, truncateSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { parseReport } from '../../server/base/protocol/report';
import { listToolchains } from '../../server/operations/toolchains/catalogue';
import { prepare } from '../../server/operations/toolchains/prepare';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { filesOf } from '../../server/toolchain/build/freshness';
import { toolchainDirectory } from '../../server/toolchain/store';
import { cliPath } from '../support/cli';
import { recordingHost, runOpt, tinyCheckout } from '../support/tiny-llvm';

const resolve = (host = recordingHost()) => resolveToolchain({ family: 'llvm' }, host);
const cutOff = (path: string) => truncateSync(path, statSync(path).size >> 1);

const pass = 'lib/Transforms/Divide/Divide.cpp';
const crash = `; RUN: opt -passes=divide -S %s
define i32 @f(i32 %x, i32 %y) {
  %r = udiv i32 %x, %y
  ret i32 %r
}
`;

async function prepared() {
  const checkout = tinyCheckout();
  await checkout.cmake('clang++-19');
  const request = { source: checkout.source, build: checkout.build, libraries: ['InstCombine'] };
  return { ...checkout, request, id: (await prepare(request, recordingHost())).id };
}

test('a cut-off tool, map or object is made again, and a cut-off manifest is named', async () => {
  const { id, request } = await prepared();
  const directory = toolchainDirectory(id);
  const objects = readdirSync(directory, { recursive: true, encoding: 'utf8' }).filter((name) =>
    /Combine\.cpp.*\.o$/.test(name),
  );
  objects.forEach((name) => cutOff(join(directory, name)));
  const own = filesOf((await resolve()).tools).filter((path) => path.startsWith(directory));
  expect([objects.length, own.length]).toEqual([1, 2]);
  for (const path of own) {
    const { size } = statSync(path);
    cutOff(path);
    expect([await runOpt(await resolve(), 5), statSync(path).size]).toEqual(['260', size]);
  }

  cutOff(join(directory, 'manifest.json'));
  await expect(resolve()).rejects.toThrow(/is damaged: .*manifest\.json/);
  expect((await listToolchains())[0]).toMatchObject({ id, default: true, problem: expect.stringContaining('damaged') });
  const host = recordingHost();
  await prepare(request, host);
  expect([await runOpt(await resolve(), 5), host.compiled]).toEqual(['260', []]);
});

test('a moved cache is named, and is compiled again only when asked', async () => {
  const { folder, cache, request, edit } = await prepared();
  const moved = join(folder, 'moved');
  renameSync(cache, moved);
  vi.stubEnv('FAULTLINE_CACHE', moved);
  const host = recordingHost();
  await expect(resolve(host)).rejects.toThrow(`from ${cache} to ${moved}`);

  symlinkSync(moved, cache);
  edit('lib/Transforms/Scalar/Scale.cpp', '* 10', '* 20');
  expect([await runOpt(await resolve(host), 5), host.compiled]).toEqual(['420', ['Scale.cpp']]);

  renameSync(cache, join(folder, 'no link'));
  await prepare(request, host);
  expect([await runOpt(await resolve(), 5), (await listToolchains())[0]!.problem]).toEqual(['420', undefined]);
});

test('a read-only cache serves a user who is not root, until it needs a rebuild', async () => {
  const checkout = tinyCheckout('one-pass-llvm');
  const { folder, source, build, cache } = checkout;
  await checkout.cmake('clang++-19');
  await prepare({ source, build, libraries: ['Divide'] }, recordingHost());
  // The project itself may lie where only root can read.
  cpSync(dirname(cliPath), join(folder, 'dist'), { recursive: true });
  chmodSync(folder, 0o755);
  await execa('chmod', ['-R', 'a+rX,a-w', cache, source]);
  onTestFinished(async () => void (await execa('chmod', ['-R', 'u+w', folder])));
  const user = process.getuid!() === 0 ? { uid: 65534, gid: 65534 } : {};
  const isolate = async () => {
    const args = [join(folder, 'dist/cli.js'), 'isolate', '--json', '--budget', '5', '-'];
    return parseReport((await execa(process.execPath, args, { ...user, cwd: folder, input: crash })).stdout);
  };

  const report = await isolate();
  expect(report.notes.join()).not.toContain('stale');
  expect(report.files[0]!.path).toBe(`llvm/${pass}`);

  chmodSync(join(source, 'llvm', pass), 0o644);
  checkout.edit(pass, '!= 2', '!= 4');
  expect((await isolate()).notes.join()).toMatch(/stale.*were edited, and .* cannot be written/);
});
