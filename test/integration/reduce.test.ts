import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import type { Reduction } from '../../server/base/protocol/operations';
import { faultline, isolateReport, temporaryFolder, type CliOptions } from '../support/cli';
import { eventually, expectNoProcessMarked, processesMarked } from '../support/processes';

async function reduce(args: string[], options?: CliOptions): Promise<Reduction> {
  const { exitCode, stdout, stderr } = await faultline(['reduce', '--json', ...args], options);
  expect(exitCode, stderr).toBe(0);
  return JSON.parse(stdout) as Reduction;
}

const bystander = `define i32 @bystander(i32 %x) {
  %twice = mul i32 %x, 2
  ret i32 %twice
}
`;

test('a crash in C becomes a small IR test that fails the same way by itself', async () => {
  const { text, runLine, passes, linesBefore, linesAfter } = await reduce(['examples/crash.c', '--jobs', '1']);
  expect({ runLine, passes }).toEqual({ runLine: '; RUN: opt -passes=instcombine -S %s', passes: ['instcombine'] });
  expect(text.split('\n').slice(0, 2)).toEqual([runLine, '; REQUIRES: asserts']);
  expect(linesAfter).toBeLessThan(linesBefore / 2);
  const cwd = temporaryFolder({ 'reduced.ll': text });
  const { failure } = await isolateReport(['reduced.ll', '--ranker', 'compscan'], { cwd });
  expect(failure.summary).toContain('argument of incompatible type');
});

test('a back-end failure gets an llc line', async () => {
  // The instruction needs SSE4.2, which the plain target lacks.
  const source = `; RUN: llc -O1 -mtriple=x86_64 %s
${bystander}
define i32 @checksum(i32 %x) {
  %sum = call i32 @llvm.x86.sse42.crc32.32.32(i32 %x, i32 7)
  ret i32 %sum
}
`;
  const { text, runLine } = await reduce(['a.ll'], { cwd: temporaryFolder({ 'a.ll': source }) });
  expect(runLine).toBe('; RUN: llc -mtriple=x86_64 %s -o -');
  expect(text).toContain('crc32');
  expect(text).not.toContain('bystander');
});

test('a program that no judge of IR confirms is reduced by running it, with a warning', async () => {
  // The overflow stands in for a miscompilation.
  const source = `; RUN: opt -passes=instsimplify -S %s
@largest = global i32 2147483647
${bystander}
define i32 @main() {
  %x = load volatile i32, ptr @largest
  %next = add nsw i32 %x, 1
  %grew = icmp sgt i32 %next, %x
  %status = zext i1 %grew to i32
  ret i32 %status
}
`;
  const options = { cwd: temporaryFolder({ 'a.ll': source }), env: { FAULTLINE_ALIVE_TV: '/absent' } };
  const { text, notes } = await reduce(['a.ll', '--anyway', '--timeout', '0.4'], options);
  expect(text).toContain('exited with status 1, while the reference exited with status 0');
  expect(text).not.toMatch(/\b(undef|poison)\b/);
  expect(notes).toContainEqual(expect.stringContaining('does not rule out undefined behaviour'));
});

test('a program that is judged by its expected output is reduced too', async () => {
  const cwd = temporaryFolder({ 'a.ll': readFileSync('examples/wrong-fold.ll', 'utf8') });
  writeFileSync(join(cwd, 'expected'), (await execa('lli-19', ['a.ll'], { cwd, stripFinalNewline: false })).stdout);
  const { passes, text } = await reduce(['a.ll', '--expect-stdout', 'expected'], { cwd });
  expect(passes).toEqual(['instcombine']);
  expect(text).not.toContain('@main');
});

test('Ctrl-C ends llvm-reduce and its test', async () => {
  const TMPDIR = temporaryFolder();
  const run = faultline(['reduce', 'examples/crash.ll'], { env: { TMPDIR } });
  await eventually(() =>
    expect(processesMarked(TMPDIR)).toContainEqual(expect.stringMatching(/^\/bin\/sh .*test\.sh/)),
  );
  run.kill('SIGINT');
  expect((await run).exitCode).toBe(130);
  await expectNoProcessMarked(TMPDIR);
  expect(readdirSync(TMPDIR)).toEqual([]);
});
