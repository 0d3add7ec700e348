import { chmodSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { interpret } from '../../server/ir/interpreter';
import { faultline, isolateReport, projectRoot, temporaryFolder } from '../support/cli';
import { computation, programOf } from '../support/random-ir';

test('on programs that it finds defined, the interpreter prints what native code does', async () => {
  const batch = fc.array(computation, { minLength: 200, maxLength: 200 });
  const agrees = fc.asyncProperty(batch, async (bodies) => {
    const defined = bodies.filter((body) => interpret(programOf([body])).result === 'finished');
    expect(defined.length).toBeGreaterThan(bodies.length / 2);
    const input = programOf(defined);
    const { stdout } = await execa('lli-19', ['-O0', '-'], { input });
    const byBody = (output: string) =>
      output
        .trim()
        .split('\n')
        .map((line, at) => `${defined[at]}\n→ ${line}`);
    expect(byBody(interpret(input).output.toString())).toEqual(byBody(stdout));
  });
  await fc.assert(agrees, { seed: 1, numRuns: 3, endOnFailure: true });
});

// LLVM 19 takes a shift into the sign bit for a product with a negative number.
const withoutMain = `; RUN: opt -passes=early-cse,instcombine,simplifycfg -S %s
define i16 @bystander(i16 %x) {
  %twice = mul i16 %x, 2
  ret i16 %twice
}

define i16 @rest(i16 %x, i16 %y) {
  %sign = shl nsw i16 %x, 15
  %five = mul nsw i16 %x, 5
  %rest = srem i16 %sign, %five
  %sum = add i16 %rest, %y
  ret i16 %sum
}
`;
const noAlive2 = ['--judge', 'builtin'];

test('a miscompilation without a main is isolated, with its values', async () => {
  const cwd = temporaryFolder({ 'a.ll': withoutMain });
  const { failure, steps, functions } = await isolateReport(['a.ll', '--budget', '0', ...noAlive2], { cwd });
  expect(failure.summary).toBe('@rest returns 3 instead of -3 when %x = -1, %y = 0.');
  expect(failure.wrongRun.parting.before).toMatchObject({ text: '%rest = srem i16 %sign, %five', value: '-3' });
  expect(steps.filter(({ role }) => role === 'guilty').map(({ name }) => name)).toEqual(['instcombine']);
  expect(functions.map(({ name }) => name)).toContain('simplifyIRemMulShl');
});

test('and it is reduced to IR that is still defined', async () => {
  const cwd = temporaryFolder({ 'a.ll': withoutMain });
  const { exitCode, stdout, stderr } = await faultline(['reduce', 'a.ll', '--json', ...noAlive2], { cwd });
  expect(exitCode, stderr).toBe(0);
  const { text, passes } = JSON.parse(stdout);
  expect(passes).toEqual(['instcombine']);
  expect(text).toMatch(/returns 3 instead of -3[^]*srem/);
  expect(text).not.toMatch(/bystander|undef|poison/);
});

test.each([
  [
    'folds undef',
    '%c = icmp sgt i32 %argc, 5\n%v = select i1 %c, i32 42, i32 undef',
    /depends on undef or poison: in @main/,
  ],
  [
    'overflows',
    '%m = add nsw i32 %argc, 2147483647\n%c = icmp sgt i32 %m, %argc\n%v = zext i1 %c to i32',
    /depends on undef or poison/,
  ],
])('a program that %s is no miscompilation', async (_, code, message) => {
  const source = `@f = constant [4 x i8] c"%d\\0A\\00"\ndeclare i32 @printf(ptr, ...)\ndefine i32 @main(i32 %argc) {\n${code}\ncall i32 (ptr, ...) @printf(ptr @f, i32 %v)\nret i32 0\n}\n`;
  const cwd = temporaryFolder({ 'a.ll': source });
  const { exitCode, stderr } = await faultline(['isolate', 'a.ll', ...noAlive2, '--', '-passes=instcombine'], { cwd });
  // Undef may happen to be 42, and then nothing differs.
  expect(stderr).toMatch(exitCode === 1 ? /no counterexample|as its unoptimised build does/ : message);
  expect([1, 3]).toContain(exitCode);
});

test('a pass that is meant to change behaviour is no miscompilation', async () => {
  const guarded = `target triple = "x86_64-pc-linux-gnu"
declare void @fill(ptr)
define void @guarded() safestack {
  %buffer = alloca [16 x i8]
  call void @fill(ptr %buffer)
  ret void
}
`;
  const cwd = temporaryFolder({ 'a.ll': guarded });
  const { exitCode, stderr } = await faultline(['isolate', 'a.ll', ...noAlive2, '--', '-passes=safe-stack'], { cwd });
  expect([exitCode, stderr]).toEqual([
    3,
    expect.stringContaining('after safe-stack, which changes behaviour on purpose'),
  ]);
});

const validTransforms = join(projectRoot, 'test/fixtures/valid-transforms');

test.concurrent.each(readdirSync(validTransforms))('%s is no miscompilation', async (file) => {
  const args = ['isolate', file, '--budget', '0', '--toolchain', 'stock-llvm-19', ...noAlive2];
  const { exitCode, stderr } = await faultline(args, { cwd: validTransforms });
  expect([1, 3], stderr).toContain(exitCode);
});

test.each([
  ['ptr %p', 0, /Value mismatch/],
  ['ptr noalias %p', 3, /without its noalias/],
])("Alive2's alarm on a function of %s gives status %i", async (parameter, status, message) => {
  const cwd = temporaryFolder({
    'a.ll': `define i8 @f(${parameter}, i8 %x) {\n%r = mul i8 %x, 2\nret i8 %r\n}\n`,
    'alive-tv': `#!/bin/sh\nprintf "define i8 @f() {\\nTransformation doesn't verify!\\nERROR: Value mismatch\\n"\n`,
  });
  chmodSync(join(cwd, 'alive-tv'), 0o755);
  const judge = ['--judge', 'alive2', '--alive-tv', join(cwd, 'alive-tv'), '--toolchain', 'stock-llvm-19'];
  const { exitCode, stdout, stderr } = await faultline(
    ['isolate', 'a.ll', '--budget', '0', ...judge, '--', '-passes=instcombine'],
    { cwd },
  );
  expect([exitCode, stdout + stderr]).toEqual([status, expect.stringMatching(message)]);
});
