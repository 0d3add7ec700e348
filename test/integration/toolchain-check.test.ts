import { afterEach, expect, test, vi } from 'vitest';
import { wordsOf } from '../../server/base/diagnostics';

import { perform } from '../../server/operations';
import { withSession } from '../../server/operations/session';
import { lostFeatures } from '../../server/operations/toolchains/check';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { BlockMap } from '../../server/toolchain/coverage/block-map';
import { recordingHost, tinyCheckout } from '../support/tiny-llvm';

const host = recordingHost();

afterEach(() => void vi.restoreAllMocks());

async function lostOfDebian() {
  const toolchain = await resolveToolchain({ id: 'debian-llvm-19', family: 'llvm' }, host);
  return withSession({ timeoutSeconds: 60 }, host, (session) => lostFeatures(toolchain, session));
}

test("Debian's LLVM lists its steps and takes a flip", async () => {
  expect(await lostOfDebian()).toEqual([]);
});

test('branches that are not found are named', async () => {
  vi.spyOn(BlockMap.prototype, 'canFlip').mockReturnValue(false);
  const lost = (await lostOfDebian()).map((it) => wordsOf(it)).filter((text) => text.startsWith('The opt'));
  expect(lost).toEqual([expect.stringContaining('branches flipped')]);
});

test('what prepare finds lost is said by the toolchain from then on', async () => {
  const { source, build, cmake, edit } = tinyCheckout();
  await cmake('clang++-19');
  const { lost } = await perform('prepare', { source, build, libraries: ['Scalar'] }, host);
  expect(lost).toEqual([expect.stringMatching(/^The opt of LLVM 19\.1\.0 .* no pass can be blamed/)]);
  edit('lib/Transforms/Scalar/Scale.cpp', '* 10', '* 20');
  expect((await resolveToolchain({ family: 'llvm' }, host)).notes.map((note) => wordsOf(note))).toContain(lost![0]);
});
