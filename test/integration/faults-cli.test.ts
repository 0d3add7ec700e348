import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { faultline, isolateReport, projectRoot, temporaryFolder } from '../support/cli';
import { eventually, expectNoProcessMarked, processesMarked } from '../support/processes';

const foldable = `; RUN: opt -passes=instcombine -S %s
define i32 @f(i32 %x) {
  %same = add i32 %x, 0
  ret i32 %same
}
`;
// `timeout` moves its child into a process group of its own.
const stall = 'mktemp; sleep 60 & sleep 60 & timeout 60 sleep 60 & wait';

/** A reproducer's folder, and a TMPDIR that also marks every process of the run. */
function workplace(files: Record<string, string>) {
  const cwd = temporaryFolder(files);
  for (const name of Object.keys(files)) if (files[name]!.startsWith('#!')) chmodSync(join(cwd, name), 0o755);
  const temporary = temporaryFolder();
  return {
    cwd,
    env: { TMPDIR: temporary },
    temporary,
    async expectNothingLeft() {
      await expectNoProcessMarked(temporary);
      expect(readdirSync(temporary)).toEqual([]);
      expect(readdirSync(cwd).sort()).toEqual(Object.keys(files).sort());
    },
  };
}

async function startStalledRun() {
  const place = workplace({ 'a.ll': foldable, 'stall.sh': `#!/bin/sh\n${stall}\n`, 'pass.sh': '#!/bin/sh\nexit 1\n' });
  const options = { cwd: place.cwd, env: place.env };
  const run = faultline(['isolate', 'a.ll', '--test', './stall.sh', '--timeout', '60'], options);
  const sleepers = () => processesMarked(place.temporary).filter((line) => line === 'sleep 60');
  await eventually(() => expect(sleepers()).toHaveLength(3));
  const runAnother = () => faultline(['isolate', 'a.ll', '--test', './pass.sh'], options);
  return { ...place, run, sleepers, runAnother };
}

test.each([
  { signal: 'SIGINT', exitCode: 130 },
  { signal: 'SIGHUP', exitCode: 129 },
] as const)('$signal leaves no process and no file', async ({ signal, exitCode }) => {
  const { run, expectNothingLeft } = await startStalledRun();
  run.kill(signal);
  expect((await run).exitCode).toBe(exitCode);
  await expectNothingLeft();
});

test('kill -9 leaves no process, and the next start removes its files, but not those of a living run', async () => {
  const { run, temporary, sleepers, runAnother, expectNothingLeft } = await startStalledRun();
  expect((await runAnother()).exitCode).toBe(1);
  expect(sleepers()).toHaveLength(3);
  run.kill('SIGKILL');
  await run;
  await expectNoProcessMarked(temporary);
  expect(readdirSync(temporary)).toHaveLength(1);
  expect((await runAnother()).exitCode).toBe(1);
  await expectNothingLeft();
});

test('a compiler that stalls is a hang, and is ended with its children', async () => {
  const opt = `#!/bin/sh\ncase "$*" in *instcombine*-S*) ${stall} ;; esac\nexec opt-19 "$@"\n`;
  const { cwd, env, expectNothingLeft } = workplace({ 'a.ll': foldable, opt });
  const report = await isolateReport(['a.ll', '--toolchain', 'stock-llvm-19', '--timeout', '0.5'], {
    cwd,
    env: { ...env, PATH: `${cwd}:${process.env.PATH}` },
  });
  expect(report.failure.kind).toBe('hang');
  await expectNothingLeft();
});

test.each([
  { fault: 'loops', body: 'for (volatile int forever = 1; forever;);', message: 'did not finish in time' },
  { fault: 'floods its output', body: 'for (;;) printf("%9999d", 1);', message: 'printing too much' },
])(
  'a program that forks, writes a file and $fault is stopped, and leaves nothing',
  async ({ body, message, fault }) => {
    const source = `#include <stdio.h>
#include <unistd.h>
int main(void) {
  fopen("litter", "w");
  for (int child = 0; child < 3; child++)
    if (!fork()) return sleep(60);
  ${body}
}`;
    const { cwd, env, expectNothingLeft } = workplace({ 'a.c': source });
    const timeout = fault === 'loops' ? '1' : '60';
    const { exitCode, stderr } = await faultline(['isolate', 'a.c', '--timeout', timeout, '--', '-O1'], { cwd, env });
    expect({ exitCode, stderr }).toEqual({ exitCode: 3, stderr: expect.stringContaining(message) });
    await expectNothingLeft();
  },
);

test('two runs at once give the same report', async () => {
  const { cwd, env, expectNothingLeft } = workplace({});
  const isolate = () => isolateReport([join(projectRoot, 'examples/crash.ll'), '--ranker', 'compscan'], { cwd, env });
  const [first, second] = await Promise.all([isolate(), isolate()]);
  expect(first.files).not.toEqual([]);
  expect([second.steps, second.spans]).toEqual([first.steps, first.spans]);
  await expectNothingLeft();
});
