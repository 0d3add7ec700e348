import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Cancelled } from '../../server/base/diagnostics/errors';
import type { Limits } from '../../server/base/process/limits';
import { Runner } from '../../server/base/process/runner';
import { temporaryFolder } from '../support/cli';
import { eventually, expectNoProcessMarked, processesMarked } from '../support/processes';

function start(script: string, limits: Limits, signal = new AbortController().signal) {
  const mark = randomUUID();
  const result = new Runner(signal).run({ file: 'sh', args: ['-c', script], env: { MARK: mark }, limits });
  return { mark, result };
}

// `timeout` moves its child into a process group of its own.
const children = 'sleep 60 & sleep 60 & timeout 60 sleep 60 &';

test.each([
  { fault: 'loops', script: 'while :; do :; done', seconds: 0.2, stopped: 'time' },
  { fault: 'ignores signals', script: 'trap "" INT TERM HUP; sleep 60', seconds: 0.2, stopped: 'time' },
  { fault: 'forks', script: `${children} wait`, seconds: 0.3, stopped: 'time' },
  { fault: 'floods its output', script: `${children} yes`, seconds: 60, stopped: 'output' },
  { fault: 'floods its error output', script: 'yes >&2', seconds: 60, stopped: 'output' },
])('a program that $fault is stopped with all its children', async ({ script, seconds, stopped }) => {
  const { mark, result } = start(script, { seconds, outputBytes: 1 << 20 });
  expect(await result).toMatchObject({ stopped, signal: 'SIGKILL' });
  expect((await result).stdout.length + (await result).stderr.length).toBeLessThanOrEqual(1 << 20);
  await expectNoProcessMarked(mark);
});

test('children that outlive a program are ended, and do not hold back its result', async () => {
  const { mark, result } = start(`${children} sleep 0.1; echo done; exit 3`, { seconds: 30 });
  expect(await result).toMatchObject({ exitCode: 3, stopped: undefined, stdout: Buffer.from('done\n') });
  await expectNoProcessMarked(mark);
});

test('a program that eats memory is refused it', async () => {
  const folder = temporaryFolder({
    'eat.c': `#include <stdio.h>
#include <stdlib.h>
int main(void) {
  int gibibytes = 0;
  while (gibibytes < 8 && malloc(1 << 30)) gibibytes++;
  printf("%d", gibibytes);
}`,
  });
  execFileSync('gcc', ['-O0', '-w', 'eat.c', '-o', 'eat'], { cwd: folder });
  const runner = new Runner(new AbortController().signal);
  expect(await runner.output({ file: './eat', args: [], cwd: folder, limits: { seconds: 30 } })).toBe('3');
});

test('a program that fills the disk is stopped', async () => {
  const file = join(temporaryFolder(), 'large');
  expect(await start(`exec truncate -s 2G ${file}`, { seconds: 30 }).result).toMatchObject({ signal: 'SIGXFSZ' });
});

test('cancelling ends the running processes', async () => {
  const controller = new AbortController();
  const { mark, result } = start(`${children} wait`, { seconds: 60 }, controller.signal);
  await eventually(() => expect(processesMarked(mark).filter((line) => line === 'sleep 60')).toHaveLength(3));
  controller.abort();
  await expect(result).rejects.toBeInstanceOf(Cancelled);
  await expectNoProcessMarked(mark);
  await expect(start('true', { seconds: 1 }, controller.signal).result).rejects.toBeInstanceOf(Cancelled);
});

test('a program that ends while we are busy past its deadline has not timed out', async () => {
  const { mark, result } = start('sleep 0.3', { seconds: 0.5 });
  await new Promise((resolve) => setTimeout(resolve, 100));
  const deadline = performance.now() + 600;
  while (processesMarked(mark).length || performance.now() < deadline);
  expect(await result).toMatchObject({ exitCode: 0, stopped: undefined });
});

test('a program that cannot be run gets a message with the way out', async () => {
  const cwd = temporaryFolder({ 'test.sh': '' });
  const run = (file: string) => new Runner(new AbortController().signal).run({ file, args: [], cwd });
  await expect(run('./test.sh')).rejects.toThrow('chmod +x');
  await expect(run('./absent.sh')).rejects.toThrow('check its path');
});
