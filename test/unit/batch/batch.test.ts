import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { Cancelled, errorOf } from '../../../server/base/diagnostics/errors';
import type { BatchRequest, BatchSummary } from '../../../server/base/protocol/operations';
import { findReproducers } from '../../../server/operations/batch/discover';
import { mergeResults } from '../../../server/operations/batch/merge';
import { runBatch } from '../../../server/operations/batch/run';
import { temporaryFolder } from '../../support/cli';
import { sampleReport, span } from '../../support/report';

/** Each file's text tells the stand-in for the engine which function to blame, or how to fail. */
const inputs = { 'a.ll': 'fold ', 'b.ll': 'hoist', 'c.ll': 'fold', 'deep/d.c': 'not-reproduced', 'e.ll': 'bad-input' };

function setUp(files: Record<string, string> = inputs) {
  const directory = temporaryFolder(files);
  const resultsDirectory = temporaryFolder();
  const run = async (changes: Partial<BatchRequest> = {}, stopAt?: string) => {
    const tried: string[] = [];
    const host = { signal: new AbortController().signal, progress() {}, log() {} };
    const summary = await runBatch(
      { directory, resultsDirectory, options: {}, ...changes },
      host,
      async ({ source }) => {
        const { path } = source as { path: string };
        if (basename(path) === stopAt) throw new Cancelled();
        tried.push(basename(path));
        const text = readFileSync(path, 'utf8').trim();
        if (['not-reproduced', 'bad-input', 'setup'].includes(text))
          throw Object.assign(errorOf('text-or-path'), { kind: text, message: 'why' });
        return sampleReport({ functions: [{ ...span('llvm/a.cpp', 1), name: text }] });
      },
    );
    return { summary, tried };
  };
  return { directory, resultsDirectory, run };
}

const grouped = ({ groups }: BatchSummary) => groups.map(({ reproducers }) => reproducers.map(({ path }) => path));

test('groups by top function, largest group and smallest file first', async () => {
  const { summary } = await setUp().run();
  expect(grouped(summary)).toEqual([['c.ll', 'a.ll'], ['b.ll']]);
  expect(summary.counts).toMatchObject({ isolated: 3, 'not-reproduced': 1, 'bad-input': 1, error: 0 });
  expect(JSON.parse(readFileSync(summary.groups[1]!.reproducers[0]!.report, 'utf8')).functions[0].name).toBe('hoist');
});

test('a report that is cut off is named by merge, and made again by batch', async () => {
  const { run, resultsDirectory } = setUp();
  const { report } = (await run()).summary.groups[1]!.reproducers[0]!;
  writeFileSync(report, readFileSync(report).subarray(0, 500));
  expect((await mergeResults([resultsDirectory])).warnings).toEqual([expect.stringContaining('1 damaged')]);
  expect((await run()).tried).toEqual(['b.ll']);
});

test('resumes after a stop', async () => {
  const { run } = setUp();
  await expect(run({}, 'c.ll')).rejects.toThrow(Cancelled);
  const { summary, tried } = await run();
  expect(tried).toEqual(['c.ll', 'd.c', 'e.ll']);
  expect(summary.counts.isolated).toBe(3);
});

test('redoes only what changed, is damaged, hit an error or is to be retried', async () => {
  const { run, directory, resultsDirectory } = setUp({ ...inputs, 'f.ll': 'setup' });
  await run();
  expect((await run({ options: { jobs: 7 } })).tried).toEqual(['f.ll']);
  writeFileSync(join(directory, 'b.ll'), 'sink');
  writeFileSync(join(resultsDirectory, 'results', readdirSync(join(resultsDirectory, 'results')).sort()[0]!), '{');
  expect((await run()).tried).toEqual(['a.ll', 'b.ll', 'f.ll']);
  expect((await run({ retry: true })).tried).toEqual(['d.c', 'e.ll', 'f.ll']);
  expect((await run({ options: { args: ['-O3'] } })).tried).toHaveLength(6);
});

test('shards take each file once, and merge into the summary of the whole', async () => {
  const { run } = setUp();
  const folders = [temporaryFolder(), temporaryFolder(), temporaryFolder()];
  const shards = await Promise.all(
    folders.map((resultsDirectory, at) => run({ resultsDirectory, shard: { index: at + 1, count: 3 } })),
  );
  expect(shards.flatMap(({ tried }) => tried).sort()).toEqual(['a.ll', 'b.ll', 'c.ll', 'd.c', 'e.ll']);

  const resultsDirectory = temporaryFolder();
  const merged = await mergeResults(folders, resultsDirectory);
  expect(await run({ resultsDirectory })).toEqual({ summary: merged, tried: [] });
  expect((await mergeResults([folders[0]!, folders[2]!])).warnings).toEqual([expect.stringContaining('shards: 2/3.')]);
});

test('merge says when results disagree', async () => {
  const { run, resultsDirectory } = setUp({ 'a.ll': 'fold' });
  const other = temporaryFolder();
  await run();
  await run({ resultsDirectory: other, options: { args: ['-O1'] } });
  expect((await mergeResults([resultsDirectory, other])).warnings).toEqual([
    expect.stringMatching(/^a\.ll has results from different/),
  ]);
});

test('finds reproducers, but no companions, hidden files or results', async () => {
  const names = [
    'A.LL',
    'a-1.c',
    'a-1.sh',
    'a.h',
    'a.o',
    '.git/b.c',
    'id:01,sig:06',
    'out/results/a.json',
    'x/b.c.txt',
  ];
  const folder = temporaryFolder(Object.fromEntries(names.map((name) => [name, ''])));
  expect(await findReproducers(folder, join(folder, 'out'))).toEqual(['A.LL', 'a-1.c', 'id:01,sig:06', 'x/b.c.txt']);
});

test('a wrong folder is refused', async () => {
  const { run, directory } = setUp();
  await expect(run({ directory: join(directory, 'missing') })).rejects.toThrow(/Cannot list/);
  await expect(run({ directory: temporaryFolder() })).rejects.toThrow(/holds no reproducers/);
  await expect(run({ resultsDirectory: directory })).rejects.toThrow(/a folder of their own/);
  await expect(mergeResults([directory])).rejects.toThrow(/holds no results/);
});
