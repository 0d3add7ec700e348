import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import type { BatchSummary } from '../../server/base/protocol/operations';
import { cliPath, faultline, projectRoot, temporaryFolder } from '../support/cli';

const crash = readFileSync(join(projectRoot, 'examples/crash.ll'), 'utf8');

test('shards under GNU parallel merge into one summary, which a later batch resumes from', async () => {
  const cwd = temporaryFolder({
    'crashes/first.ll': crash,
    'crashes/second one.ll': crash.replaceAll('times', 'by'),
    'crashes/empty.ll': '',
  });
  const batch = ['batch', 'crashes', '--budget', '0'];
  const shards = [process.execPath, cliPath, ...batch, '--shard', '{}/2', '--jobs', '1', '--output', 'results/{}'];
  await execa('parallel', ['--plain', '--quote', ...shards, ':::', '1', '2'], { cwd, env: { PARALLEL_HOME: cwd } });

  const merged = await faultline(['merge', 'results/1', 'results/2', '--output', 'merged', '--json'], { cwd });
  expect(merged.exitCode).toBe(0);
  expect(JSON.parse(merged.stdout) as BatchSummary).toMatchObject({
    groups: [
      { kind: 'crash', guilty: ['instcombine'], reproducers: [{ path: 'second one.ll' }, { path: 'first.ll' }] },
    ],
    notIsolated: [{ path: 'empty.ll', status: 'bad-input' }],
  });

  const resumed = await faultline([...batch, '--output', 'merged'], { cwd });
  expect(resumed.stdout).toMatch(/^Isolated 2 of 3 reproducers, in 1 group\./);
  expect(resumed.stderr).toBe('');
  expect(await faultline(['merge', 'results/1'], { cwd })).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('2/2'),
  });
});

test('a file whose name is not UTF-8 is listed with the reason', async () => {
  const folder = temporaryFolder();
  writeFileSync(Buffer.from(`${folder}/caf\xe9.ll`, 'latin1'), crash);
  const { stdout } = await faultline(['batch', folder, '--output', temporaryFolder(), '--json']);
  expect(JSON.parse(stdout).notIsolated).toMatchObject([{ message: expect.stringContaining('name is not UTF-8') }]);
});
