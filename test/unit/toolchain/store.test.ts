import { expect, onTestFinished, test, vi } from 'vitest';
import { readManifest } from '../../../server/toolchain/store';
import { temporaryFolder } from '../../support/cli';

test("an earlier version's manifest is migrated when it is read", () => {
  const typed = { code: 'system-llc-used', severity: 'note', data: { version: '19' } };
  const manifest = {
    id: 'old',
    tools: {},
    baselineTools: {},
    buildId: 'b',
    details: {},
    notes: ['A note.', typed],
    lost: ['A loss.'],
  };
  vi.stubEnv(
    'FAULTLINE_CACHE',
    temporaryFolder({ 'toolchains/old/manifest.json': JSON.stringify({ formatVersion: 1, manifest }) }),
  );
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(readManifest('old')).toMatchObject({
    notes: [{ code: 'stored-note', data: { text: 'A note.' } }, typed],
    lost: [{ code: 'stored-note', data: { text: 'A loss.' } }],
    baselineBuildId: 'b',
  });
});
