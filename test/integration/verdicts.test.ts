import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { cliPath, faultline, isolateReport, projectRoot, temporaryFolder } from '../support/cli';

const fixtures = join(projectRoot, 'test/fixtures/verdicts');
const gcc = '--compiler gcc --toolchain stock-gcc-12';
const hasFlag = (flag) => new RegExp(`\\b${flag}\\b`).test(readFileSync('/proc/cpuinfo', 'latin1'));

/** Each row: a fixture's folder, what follows `isolate`, the exit status, and what is said. */
const innocent = [
  ['signed-overflow', 'a.c -- -O2', 3, /undefined behaviour.*signed integer overflow.*a\.c:2.*--anyway/],
  ['uninitialised', 'a.c -- -O2', 3, /undefined behaviour.*uninitialised value, at a\.c:3/],
  ['uninitialised', `a.c ${gcc} -- -O2`, 3, /uninitialised value, at a\.c:3/],
  ['type-punning', `a.c ${gcc} -- -O2`, 3, /-fno-strict-aliasing alone removes the failure.*a\.c:10/],
  ['fast-math', 'a.c -- -O2 -ffast-math', 3, /-ffast-math, which permits/],
  ['asks-the-optimiser', `a.c ${gcc} -- -O2`, 3, /__builtin_constant_p, whose value depends/],
  ['expectation-lacks-newline', 'a.c --expect-stdout right.txt -- -O2', 3, /only in the newline at its end/],
  [
    'expectation-lacks-newline',
    `a.c ${gcc} --expect-stdout a.c -- -O1`,
    3,
    /every pass off.*expected output is probably/,
  ],
  ['script-always-fails', 'a.ll --test test.sh', 3, /every pass off.*always exits with 0/],
  ['script-always-fails', 'a.ll --test test.sh --compiler llc -- -O2', 3, /every pass off.*always exits with 0/],
  ['prints-address', 'a.c -- -O2', 3, /depends on addresses/],
  ['program-name', 'a.c --reference=-O0 -- -O2', 1, /behaves as it should/],
  ['reference-overflows-stack', 'a.c -- -O2', 3, /died of SIGSEGV, so it proves nothing.*overflows the stack/],
  ['slow-reference', 'a.c --timeout 1 -- -O2', 3, /did not finish in time, so it proves nothing/],
  ['latin1-source', 'a.c --reference=-O0 -- -O2', 1, /behaves as it should/],
  ['latin1-source', `a.c ${gcc} -- -O2`, 1, /behaves as it should/],
  ['wrong-pipeline', 'a.ll', 2, /refuses[^]*loop-mssa/],
  ['unknown-cpu', 'a.ll', 2, /refuses[^]*'skylak' is not a recognized processor/],
  ['unknown-cpu', 'a.ll -- -mtriple=i686 -mcpu=skylak', 2, /'skylak' is not a recognized processor/],
  ...(hasFlag('fma') ? [['contraction', 'a.c -- -O2 -mfma -ffp-contract=fast', 3, /contraction/]] : []),
  ...(hasFlag('sse2') && !hasFlag('tbm')
    ? [['foreign-instructions', 'a.c -- -O2 -march=bdver2', 3, /lacks.*TBM.*--runner/]]
    : []),
];

test.concurrent.each(innocent)('%s is no finding: %s', async (folder, words, status, message) => {
  const args = ['isolate', '--budget', '0', '--quiet', ...words.split(' ')];
  const { exitCode, stdout, stderr } = await faultline(args, { cwd: join(fixtures, folder) });
  expect(stderr).toMatch(message);
  expect({ exitCode, stdout }).toEqual({ exitCode: status, stdout: '' });
});

describe('a program with undefined behaviour', () => {
  const cwd = join(fixtures, 'signed-overflow');
  const stock = ['a.c', '--toolchain', 'stock-llvm-19'];

  test.each(['--anyway', '--reference=-O0'])('is isolated under %s, with the warning first', async (option) => {
    const { exitCode, stdout } = await faultline(['isolate', ...stock, option, '--', '-O1'], { cwd });
    expect(stdout).toMatch(/^Warning: .*signed integer overflow[^]*\n\nWarning: -fwrapv alone removes/);
    expect(exitCode).toBe(0);
  });

  test('is caught where only some sanitizers can run, and otherwise the report says which could not', async () => {
    const limited = (folder, ...args) =>
      execa('prlimit', [`--as=${16 * 2 ** 30}`, process.execPath, cliPath, 'isolate', ...args], {
        cwd: folder,
        reject: false,
      });
    expect((await limited(cwd, ...stock, '--', '-O1')).stderr).toMatch(/signed integer overflow/);
    const { stdout } = await limited(projectRoot, 'examples/gcc-wrong-code.c', ...gcc.split(' '));
    expect(stdout).toMatch(/^Warning: The sanitizers could not run.*uninitialised reads/);
  });
});

test('a function that ends without a value that nobody uses is not undefined behaviour', async () => {
  const valueless = 'int valueless(void) {\n}\n__attribute__((constructor)) void early(void) { valueless(); }\n';
  const cwd = temporaryFolder({
    'a.c': readFileSync(join(projectRoot, 'examples/gcc-wrong-code.c'), 'utf8') + valueless,
  });
  const { warnings } = await isolateReport(['a.c', ...gcc.split(' ')], { cwd });
  expect(warnings.join()).toContain('a function ends without its value');
});

test('the GCC pass that brings in a signed overflow is guilty', async () => {
  const cwd = join(fixtures, 'earlier-pass-at-fault');
  const { steps, notes } = await isolateReport(['ramp.c', ...gcc.split(' ')], { cwd });
  expect(steps.filter(({ role }) => role === 'guilty').map(({ name }) => name)).toContain('tree-sccp');
  expect(notes.join()).toMatch(/tree-sccp adds signed arithmetic/);
});

describe("our own failure is not the compiler's", () => {
  test('a compile that only instrumentation makes slow is no hang', async () => {
    const adds = Array.from(
      { length: 1500 },
      (_, at) => `  %v${at + 1} = add i32 %v${at}, %y\n  %w${at} = xor i32 %v${at + 1}, -1`,
    );
    const cwd = temporaryFolder({
      'a.ll': `define i32 @f(i32 %v0, i32 %y) {\n${adds.join('\n')}\n  ret i32 %v1500\n}\n`,
    });
    const { exitCode, stdout } = await faultline(
      ['isolate', 'a.ll', '--timeout', '0.15', '--budget', '0', '--', '-passes=instcombine'],
      { cwd },
    );
    expect(stdout).toBe('');
    expect([1, 3]).toContain(exitCode);
  });

  test('a compile that is stopped for its output has not succeeded', async () => {
    const cwd = temporaryFolder({ 'a.ll': '@large = global <3000000 x i64> splat (i64 -9000000000000000000)\n' });
    const args = ['isolate', 'a.ll', '--toolchain', 'stock-llvm-19', '--timeout', '60', '--', '-passes=globaldce'];
    const { exitCode, stderr } = await faultline(args, { cwd });
    expect([exitCode, stderr]).toEqual([3, expect.stringContaining('stopped for printing')]);
  });
});
