import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { Cancelled } from '../../server/base/diagnostics/errors';
import { Runner } from '../../server/base/process/runner';
import { coverageLinkFlags, runtimeCompileFlags, runtimeSource } from '../../server/toolchain/coverage/flags';
import { temporaryFolder } from '../support/cli';

// Faults that no compiler has on demand.
const source = `#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(int count, char **words) {
  printf("%d %s", getppid(), getenv("WORD") ?: "-");
  for (int i = 2; i < count; i++) printf("|%s", words[i]);
  fflush(stdout);
  if (*words[1] == 'a') fputs("bad", stderr), abort();
  while (*words[1] == 'f') puts("flood");
  while (*words[1] == 'l');
  return 7;
}`;

async function forkingTool(signal = new AbortController().signal) {
  const cwd = temporaryFolder({ 'tool.c': source });
  await execa('gcc', [...runtimeCompileFlags, ...coverageLinkFlags(), 'tool.c', runtimeSource, '-o', 'tool'], { cwd });
  const runner = new Runner(signal, 1);
  onTestFinished(() => runner.close());
  const run = async (args, env = {}, seconds = 60) => {
    const result = await runner.run({
      file: join(cwd, 'tool'),
      args,
      env,
      canFork: true,
      limits: { seconds, outputBytes: 1000 },
    });
    const [, parent, text] = /^(\d+) ([^]*)/.exec(result.stdout.toString());
    return { ...result, parent: Number(parent), text };
  };
  return { runner, run };
}

test('one server outlives runs that crash, loop and flood, and keeps them apart', async () => {
  const { runner, run } = await forkingTool();
  const first = await run(['echo', 'a b', '', '$(é)'], { WORD: 'once' });
  expect(first).toMatchObject({ exitCode: 7, text: 'once|a b||$(é)' });
  const { parent } = first;
  expect(parent).not.toBe(process.pid);
  expect(await run(['abort'])).toMatchObject({ parent, signal: 'SIGABRT', stderr: 'bad', text: '-' });
  expect(await run(['loop'], {}, 0.3)).toMatchObject({ parent, stopped: 'time' });
  expect(await run(['flood'])).toMatchObject({ parent, stopped: 'output' });
  await runner.close();
  expect(() => process.kill(parent, 0)).toThrow('ESRCH');
});

test('a server that dies is replaced', async () => {
  const { run } = await forkingTool();
  process.kill((await run(['echo'])).parent, 'SIGKILL');
  expect(await run(['echo', 'again'])).toMatchObject({ exitCode: 7, text: '-|again' });
});

test('cancelling ends the server with its run', async () => {
  const cancel = new AbortController();
  const { run } = await forkingTool(cancel.signal);
  const { parent } = await run(['echo']);
  const looping = run(['loop']);
  setTimeout(() => cancel.abort(), 100);
  await expect(looping).rejects.toThrow(Cancelled);
  expect(() => process.kill(parent, 0)).toThrow('ESRCH');
});
