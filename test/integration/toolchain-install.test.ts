import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { wordsOf } from '../../server/base/diagnostics';
import { prepare } from '../../server/operations/toolchains/prepare';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { setupChoices } from '../../server/operations/toolchains/setup-choices';
import { recordingHost, runOpt, tinyCheckout } from '../support/tiny-llvm';

const libraries = ['InstCombine'];
const resolve = () => resolveToolchain({ family: 'llvm' }, recordingHost());

async function installedRelease() {
  const checkout = tinyCheckout();
  await checkout.cmake('g++', '-DCMAKE_BUILD_TYPE=Release');
  return { ...checkout, prefix: await checkout.install() };
}

test('a checkout takes the rest from an installation, and its edits since the release are built in', async () => {
  const { source, prefix, git, edit, state } = await installedRelease();
  await git('init');
  await git('add', '.');
  await git('commit', '-m', 'release');
  await git('tag', 'llvmorg-19.1.0');
  edit('lib/Transforms/Scalar/Scale.cpp', '* 10', '* 20');
  await git('commit', '-am', 'mine');
  edit('lib/Support/Print.cpp', 'printf', 'printf');
  const before = state();

  const host = recordingHost();
  const { id } = await prepare({ source, install: prefix, libraries }, host);
  const toolchain = await resolve();
  expect(toolchain).toMatchObject({
    id,
    libraries,
    version: '19.1.0',
    commit: (await git('rev-parse', 'HEAD')).stdout,
  });
  expect([await runOpt(toolchain, 5), await runOpt(toolchain, 13)]).toEqual(['420', 'SIGABRT']);
  expect(toolchain.tools.opt!.instrumentation).toBeDefined();
  expect(host.compiled).not.toContain('Print.cpp');
  expect(state()).toEqual(before);

  edit('lib/Transforms/Scalar/Scale.cpp', '* 20', '* 10');
  expect(await runOpt(await resolve(), 5)).toBe('260');
  expect((await prepare({ source, install: join(prefix, 'bin/'), libraries }, host)).id).toBe(id);

  appendFileSync(join(prefix, 'include/llvm/IR/Value.h'), '// A packager was here.\n');
  await prepare({ toolchain: id, libraries }, host);
  expect(wordsOf((await resolve()).notes[0]!)).toContain('built with another llvm/IR/Value.h');
});

test('an installation that cannot serve is refused with the cause', async () => {
  const { folder, source, build, prefix, edit } = await installedRelease();
  const refused = (request: Parameters<typeof prepare>[0]) => expect(prepare(request, recordingHost())).rejects;
  await refused({ install: prefix }).toThrow('--install needs --source');
  await refused({ source, build, install: prefix }).toThrow('not both');
  await refused({ source, install: folder }).toThrow('has no bin/llvm-config');
  vi.stubEnv('CONDA_PREFIX', prefix);
  const offered = async () => (await setupChoices([folder])).flatMap(({ request }) => request.install ?? []);
  expect(await offered()).toContain(prefix);
  const toPickFrom = (await setupChoices([folder])).filter(({ request, asks }) => request.source && asks);
  expect(toPickFrom.map(({ request }) => request.build ?? request.install)).toEqual([build, prefix]);
  for (const choice of toPickFrom) expect(choice.libraries).toContain('InstCombine');
  edit('../cmake/Modules/LLVMVersion.cmake', 'PATCH 0', 'PATCH 7');
  await refused({ source, install: prefix }).toThrow(/is LLVM 19\.1\.7, but .* holds 19\.1\.0.*llvmorg-19\.1\.0/);
  expect(await offered()).not.toContain(prefix);
  rmSync(join(prefix, 'lib'), { recursive: true });
  await refused({ source, install: prefix }).toThrow('lacks its static libraries');
});
