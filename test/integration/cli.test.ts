import { once } from 'node:events';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { parseReport } from '../../server/base/protocol/report';
import { faultline, projectRoot, temporaryFolder } from '../support/cli';
import { version1Text } from '../support/report';

const crash = readFileSync(join(projectRoot, 'examples/crash.ll'), 'utf8');
const files = {
  'crash.ll': crash,
  'broken.ll': '; RUN: opt -passes=instcombine\ndefine i32 @f() {\n  ret i32 %missing\n}\n',
  'unchanged.ll': '; RUN: opt -passes=instcombine\ndefine i32 @f(i32 %x) {\n  ret i32 %x\n}\n',
  'folded.ll': '; RUN: opt -passes=instcombine\ndefine i32 @f(i32 %x) {\n  %y = add i32 %x, 0\n  ret i32 %y\n}\n',
  'log.txt': '0.\tProgram arguments: opt -O2 /tmp/crash.ll\n',
  'newer.json': '{"schemaVersion": 99}',
};

test.each<[string, number, RegExp]>([
  ['isolate broken.ll', 2, /broken\.ll[^]*%missing/],
  ['isolate unchanged.ll', 1, /does not reproduce/],
  ['isolate folded.ll --alive-tv ./missing', 3, /alive-tv/],
  ['isolate crash.ll --toolchain missing', 2, /missing/],
  ['isolate missing.ll', 2, /no such file/],
  ['isolate /dev/null/a.ll', 2, /no such file/],
  ['isolate crash.ll -- -no-such-flag', 2, /no-such-flag/],
  ['isolate crash.ll -O2', 2, /unknown option '-O2'[^]*flags go after --/],
  ['isolate crash.ll --jobs 0', 2, /whole number from 1/],
  ['isolate crash.ll --output crash.ll', 2, /is an input/],
  ['isolate log.txt --output link.ll', 2, /is an input/],
  ['batch . --shard 3/2', 2, /i from 1 to n/],
  ['export newer.json', 2, /newer Faultline/],
  ['prepare -- -O2', 2, /takes no compiler flags/],
  ['isolat', 2, /Did you mean isolate/],
])('%s exits %i with one message', async (command, status, message) => {
  const cwd = temporaryFolder(files);
  symlinkSync('crash.ll', join(cwd, 'link.ll'));
  const { exitCode, stdout, stderr } = await faultline(command.split(' '), { cwd, env: { FAULTLINE_ALIVE_TV: '' } });
  expect(stderr).toMatch(message);
  expect(stderr.match(/^faultline: /gm)).toHaveLength(1);
  expect({ exitCode, stdout }).toEqual({ exitCode: status, stdout: '' });
  expect(readFileSync(join(cwd, 'crash.ll'), 'utf8')).toBe(crash);
});

test('a compiler that is not installed is a set-up error', async () => {
  const cwd = temporaryFolder({ 'a.c': 'int a;\n' });
  const { exitCode, stderr } = await faultline(['isolate', 'a.c', '--compiler', 'gcc'], {
    cwd,
    env: { PATH: cwd, FAULTLINE_CACHE: cwd },
  });
  expect(stderr).toMatch(/^faultline: .*(gcc|GCC)/m);
  expect(exitCode).toBe(2);
});

test('isolate prints the story, the passes and the suspects, and saves the report', async () => {
  const cwd = temporaryFolder();
  const { exitCode, stdout, stderr } = await faultline(['isolate', '-', '--budget', '0', '-o', 'new/report.json'], {
    cwd,
    input: crash,
  });
  expect(exitCode).toBe(0);
  expect(stderr).toContain('Reproducing');
  expect(stdout).toMatch(
    /^Confirmed.*\n\ninstcombine crashes on @[^]*\nCrash: [^]*guilty .*instcombine[^]*Functions[^]*InstCombine/,
  );
  expect(parseReport(readFileSync(join(cwd, 'new/report.json'), 'utf8')).reproducer.text).toBe(crash);
});

test('export reads a version 1 report from a pipe', async () => {
  const { stdout } = await faultline(['export', '-', '--format', 'hints'], { input: version1Text });
  expect(JSON.parse(stdout).components).toContain('InstCombine');
});

test('toolchains lists one default LLVM with its source', async () => {
  const listed: { family: string; default: boolean }[] = JSON.parse((await faultline(['toolchains', '--json'])).stdout);
  expect(listed.filter((toolchain) => toolchain.family === 'llvm' && toolchain.default)).toMatchObject([
    {
      id: expect.any(String),
      libraries: expect.arrayContaining([expect.stringContaining('InstCombine')]),
      sourceRoot: expect.any(String),
    },
  ]);
});

describe.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
  ['SIGHUP', 129],
] as const)('%s', (signal, status) => {
  test('cancels, and leaves no temporary file', async () => {
    const TMPDIR = temporaryFolder();
    const running = faultline(['isolate', 'examples/crash.ll', '--json', '--budget', '100000'], { env: { TMPDIR } });
    await once(running.stderr, 'data');
    running.kill(signal);
    const { exitCode, stdout, stderr } = await running;
    expect({ exitCode, stdout }).toEqual({ exitCode: status, stdout: '' });
    expect(stderr).toMatch(/Cancelled\.$/);
    expect(readdirSync(TMPDIR)).toEqual([]);
  });
});
