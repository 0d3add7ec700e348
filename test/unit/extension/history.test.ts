import { mkdir, mkdtemp, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, it } from 'vitest';
import { History } from '../../../extension/results/history';
import { version1Text } from '../../support/report';
import { sampleReport } from './sample-report';

const id = (age: number) => `${1_700_000_000_000 + age}-0123abcd`;
const run = (age: number) => ({ id: id(age), report: sampleReport(), request: { source: { path: '/a.ll' } } });
let directory: string;
let history: History;
const listed = async () => (await history.list()).map((entry) => entry.id);

beforeEach(async () => {
  directory = await mkdtemp(join(tmpdir(), 'history-'));
  history = new History(directory);
  await history.save(run(1), 10);
});
afterEach(() => rm(directory, { recursive: true }));

it('gives back what was saved', async () => {
  expect(await history.load(id(1))).toEqual(run(1));
  expect(await history.list()).toMatchObject([{ name: 'a.ll', verdict: 'crash in gvn' }]);
});

it('keeps the newest runs, when two windows save at once too', async () => {
  await Promise.all([history.save(run(2), 2), new History(directory).save(run(3), 2)]);
  expect(await listed()).toEqual([id(3), id(2)]);
});

it('is unchanged by a save that fails at its last file', async () => {
  const toJSON = () => {
    throw new Error('ENOSPC: no space left on device');
  };
  await expect(history.save({ ...run(2), request: { ...run(2).request, toJSON } }, 1)).rejects.toThrow('ENOSPC');
  expect(await readdir(directory)).toEqual([id(1)]);
});

it('ignores what a killed save left, and sweeps it up later', async () => {
  const partial = join(directory, `${id(2)}.partial`);
  await mkdir(partial);
  await writeFile(join(partial, 'report.json'), '{"schemaVer');
  expect(await listed()).toEqual([id(1)]);
  await utimes(partial, 0, 0);
  await history.save(run(3), 10);
  expect(await readdir(directory)).toEqual([id(1), id(3)]);
});

it('lists the other runs when one is damaged', async () => {
  await history.save(run(2), 10);
  for (const name of ['entry.json', 'report.json']) await writeFile(join(directory, id(2), name), '');
  expect(await listed()).toEqual([id(1)]);
  await expect(history.load(id(2))).rejects.toThrow('damaged');
});

it('keeps a reduction and a measured source with their run', async () => {
  const reduction = { text: 'ret', runLine: 'opt', passes: [], linesBefore: 9, linesAfter: 1, notes: [] };
  const hash = 'ab'.repeat(32);
  await history.update(id(1), { report: sampleReport({ reduction }) });
  expect(await history.keepSource(id(1), hash, 'int a;')).toBe(true);
  expect(await history.keepSource(id(1), '../entry', 'int a;')).toBe(false);
  expect(await history.keepSource(id(2), hash, 'int a;')).toBe(false);
  expect(await history.load(id(1))).toEqual({ ...run(1), report: sampleReport({ reduction }) });
  expect(await history.source(id(1), hash)).toBe('int a;');
});

it("takes the case of a first release's run from its request", async () => {
  const [expectStdoutFile, stdinFile] = [join(directory, 'expected'), join(directory, 'deleted')];
  await writeFile(expectStdoutFile, 'ok');
  const request = { source: { path: '/bugs/a.c' }, args: ['-O2'], reference: ['-O0'], expectStdoutFile, stdinFile };
  await history.save({ id: id(2), report: sampleReport(), request }, 10);
  await writeFile(join(directory, id(2), 'report.json'), version1Text);
  const { report } = (await history.load(id(2)))!;
  const expectedStdout = { base64: btoa('ok') };
  expect(report.case).toEqual({ reference: ['-O0'], expectedStdout, directory: '/bugs', readable: ['/bugs'] });
  expect(report.notes).toEqual([expect.stringContaining(stdinFile)]);
});

it("keeps a fix's check with its own run", async () => {
  await history.save(run(2), 10);
  const result = {
    fixed: true,
    summary: 'Fixed.',
    changedFiles: [],
    patch: '',
    compileErrors: [],
    notes: [],
    diagnostics: [],
  };
  await history.update(id(1), { check: { result } });
  const reopened = new History(directory);
  expect((await reopened.load(id(1))).check).toEqual({ result });
  expect((await reopened.load(id(2))).check).toBeUndefined();
});

it('knows the run of a saved report, and of no report that differs', async () => {
  expect((await history.withReport(sampleReport())).id).toBe(id(1));
  expect(await history.withReport(sampleReport({ notes: ['changed'] }))).toBeUndefined();
});
