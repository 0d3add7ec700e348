import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { writeAtomically } from '../../server/base/storage/cache';
import { ownerTag } from '../../server/base/storage/owner';
import { withScratch } from '../../server/base/storage/scratch';
import { temporaryFolder } from '../support/cli';

const deadPid = String(spawnSync('true').pid).padStart(7, '0');
const deadOwner = ownerTag.replace(/^\d+/, deadPid);

test("a start removes a dead run's scratch, but not a living run's or another machine's", async () => {
  const kept = [`faultline-${ownerTag}-living`, `faultline-${deadPid}-remote-abcdef`, 'other'];
  const names = [...kept, `faultline-${deadOwner}-killed`];
  const folder = temporaryFolder(Object.fromEntries(names.map((name) => [`${name}/file`, ''])));
  vi.stubEnv('TMPDIR', folder);
  await withScratch(async ({ directory }) => {
    expect(readdirSync(folder).sort()).toEqual([...kept, basename(dirname(directory))].sort());
  });
});

test('scratch is removed when the work fails', async () => {
  const failing = withScratch((scratch) => Promise.reject(scratch.store('text', '.ll')));
  expect(existsSync(await failing.catch((path: string) => path))).toBe(false);
});

test('a missing temporary folder gets a message with the way out', async () => {
  vi.stubEnv('TMPDIR', join(temporaryFolder(), 'absent'));
  await expect(withScratch(async () => undefined)).rejects.toThrow('Set TMPDIR');
});

test('writes at once leave one whole file, and nothing of a killed write', async () => {
  const folder = temporaryFolder({ [`.faultline-${deadOwner}-1.partial`]: 'half' });
  const contents = ['a', 'b', 'c'].map((letter) => letter.repeat(1 << 20));
  await Promise.all(contents.map((content) => writeAtomically(join(folder, 'file'), content)));
  expect(readdirSync(folder)).toEqual(['file']);
  expect(contents).toContain(readFileSync(join(folder, 'file'), 'utf8'));
});

test('a write that fails leaves what was there', async () => {
  const folder = temporaryFolder({ 'taken/file': 'old' });
  await expect(writeAtomically(join(folder, 'taken'), 'new')).rejects.toThrow();
  expect(readdirSync(folder, { recursive: true })).toEqual(['taken', 'taken/file']);
});
