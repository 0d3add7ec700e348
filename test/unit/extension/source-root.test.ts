import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, expect, it } from 'vitest';
import { matchSourceRoots, sha256, SourceRoot } from '../../../extension/results/source-root';
import { sampleReport } from './sample-report';

const home = mkdtempSync(join(tmpdir(), 'source-root-'));
const at = (path: string) => join(home, path);
afterAll(() => rmSync(home, { recursive: true }));

const files = { 'ours/llvm/GVN.cpp': 'measured', 'ours-too/llvm/GVN.cpp': 'edited', 'notes/secret': 'secret' };
for (const [path, text] of Object.entries(files)) {
  mkdirSync(dirname(at(path)), { recursive: true });
  writeFileSync(at(path), text);
}
symlinkSync(at('notes/secret'), at('ours/llvm/link.cpp'));
symlinkSync(at('notes'), at('ours/llvm/folder'));
symlinkSync(at('ours'), at('alias'));

const report = sampleReport({ sourceHashes: { 'llvm/GVN.cpp': sha256('measured') } });
const directories = async (claimed: string, trusted: string[]) => {
  const claiming = { ...report, toolchain: { ...report.toolchain, sourceRoot: at(claimed) } };
  return (await matchSourceRoots(claiming, trusted.map(at))).map((root) => root.directory);
};

it.each(['llvm/link.cpp', 'llvm/folder/secret', '../notes/secret', '../ours-too/llvm/GVN.cpp', 'llvm', 'a\0b'])(
  'does not open %j',
  async (path) => {
    expect(await (await SourceRoot.open(at('ours'), report))!.locate(path)).toBeUndefined();
  },
);

it('works in a checkout that is itself reached through a link', async () => {
  const root = (await SourceRoot.open(at('alias'), report))!;
  expect(await root.locate('llvm/GVN.cpp')).toBe(at('alias/llvm/GVN.cpp'));
  expect(await root.pathOf(at('ours/llvm/GVN.cpp'))).toBe('llvm/GVN.cpp');
});

it('prefers the checkout that holds the measured text, and passes over other folders', async () => {
  expect(await directories('ours-too', ['notes', 'ours-too', 'ours'])).toEqual([at('ours'), at('ours-too')]);
});

it('never takes a folder on the word of the report alone', async () => {
  expect(await directories('ours', [])).toEqual([]);
});
