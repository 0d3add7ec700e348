import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, test } from 'vitest';
import { cliPath, faultline, isolateReport, projectRoot, temporaryFolder } from '../support/cli';

const fixtures = join(projectRoot, 'test/fixtures/verdicts');
const gcc = '--compiler gcc --toolchain stock-gcc-12';
const llvm = '--toolchain stock-llvm-19';
const hasFlag = (flag) => new RegExp(`\\b${flag}\\b`).test(readFileSync('/proc/cpuinfo', 'latin1'));

const wrongCode = readFileSync(join(projectRoot, 'examples/gcc-wrong-code.c'), 'utf8');

/** Each row: a fixture's folder, what follows `isolate`, the exit status, and what is said. */
const innocent = [
  ['signed-overflow', 'a.c -- -O2', 3, /undefined behaviour.*signed integer overflow.*a\.c:2.*--anyway/],
  ['uninitialised', 'a.c -- -O2', 3, /undefined behaviour.*uninitialised value, at a\.c:3/],
  ['uninitialised', `a.c ${gcc} -- -O2`, 3, /uninitialised value, at a\.c:3/],
  ['type-punning', `a.c ${gcc} -- -O2`, 3, /(type-based|strict) aliasing, at a\.c:\d/],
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
  ['program-name', 'a.c --reference=-O0 -- -O2', 1, /prints and exits as its reference build does/],
  ['reference-overflows-stack', 'a.c -- -O2', 3, /died of SIGSEGV, so it proves nothing.*overflows the stack/],
  ['slow-reference', 'a.c --timeout 1 -- -O2', 3, /did not finish in time, so it proves nothing/],
  ['latin1-source', 'a.c --reference=-O0 -- -O2', 1, /prints and exits as its reference build does/],
  ['latin1-source', `a.c ${gcc} -- -O2`, 1, /as its unoptimised build does. It does the same with clang/],
  [
    'aliasing-through-union',
    `issue.md ${llvm}`,
    3,
    /needs type-based aliasing, at issue\.md:10|strict aliasing, at issue\.md/,
  ],
  ['pointer-punning', `a.c ${gcc} -- -O2`, 3, /(type-based|strict) aliasing, at a\.c:5/],
  ['before-constructor', `a.cpp ${gcc} -- -O2`, 3, /before its constructor.*-fno-lifetime-dse/],
  ['asm-in-header', `a.c ${gcc} -- -O2`, 3, /uses inline assembly, at load\.h:3/],
  ['counted-new', `a.cpp ${llvm} -- -O2`, 3, /operator new that is left out/],
  ['odr-by-macro', `a.cpp b.cpp ${gcc} -- -O2`, 3, /linked in the other order/],
  ['inline-differs', `a.c b.c ${gcc} -- -O2`, 3, /differently in two files, at a\.c:2 and b\.c:1/],
  ['false-assumption', `a.c ${llvm} -- -O2`, 3, /assumption.*, at a\.c:5/],
  ['false-ivdep', `a.c ${gcc} -- -O2`, 3, /needs a pragma.*, at a\.c:4/],
  ['restrict-overlap', `a.c ${llvm} -- -O2`, 3, /needs the promise of restrict, at a\.c:3/],
  ['malloc-elided', `a.c ${llvm} -- -O2`, 3, /assumes of library functions, at a\.c:3/],
  ['endless-loop', `a.cpp ${llvm} -- -O2`, 3, /a loop without side effects ends, at a\.cpp:5/],
  ['asm-reads-memory', `a.c ${gcc} -- -O2`, 3, /uses inline assembly, at a\.c:2/],
  ['setjmp', `a.c ${gcc} -- -O2`, 3, /uses setjmp.*, at a\.c:7/],
  ['clock', `a.c ${llvm} -- -O2`, 3, /reads a clock, at a\.c:3|from run to run|some runs only/],
  ['signal-flag-gcc', `a.c ${gcc} --timeout 1 -- -O2`, 3, /installs a signal handler, at a\.c:7/],
  ['data-race', `a.c ${gcc} --timeout 1 -- -O2`, 3, /a data race, at a\.c:\d/],
  ['odr', `a.cpp b.cpp ${gcc} -- -O2`, 3, /differently in two files, at a\.cpp:2 and b\.cpp:1/],
  ['uninitialised-iostream', `a.cpp ${gcc} -- -O2`, 3, /uninitialized warns at a\.cpp:2/],
  ['wrong-at-O0', 'issue.md --toolchain stock-gcc-12', 3, /differently with clang.*"0" instead of "80"/],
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
    // It claims no evidence, which would be the first line.
    expect(stdout).toMatch(/^Warning: .*signed integer overflow/);
    expect(exitCode).toBe(0);
  });

  test('is caught where only some sanitizers can run, and otherwise nothing is blamed', async () => {
    const limited = (folder, ...args) =>
      execa('prlimit', [`--as=${16 * 2 ** 30}`, process.execPath, cliPath, 'isolate', ...args], {
        cwd: folder,
        reject: false,
      });
    expect((await limited(cwd, ...stock, '--', '-O1')).stderr).toMatch(/signed integer overflow/);
    const unchecked = await limited(beyondTheInterpreter(), 'a.c', ...gcc.split(' '));
    expect([unchecked.exitCode, unchecked.stderr]).toEqual([
      3,
      expect.stringMatching(/sanitizers could not run.*bad memory accesses/),
    ]);
  });
});

/** A real miscompilation of GCC's, after code that the interpreter does not run. */
function beyondTheInterpreter(more = '') {
  const early = 'int valueless(void) {\n}\n__attribute__((constructor)) void early(void) { valueless(); }\n';
  return temporaryFolder({ 'a.c': wrongCode + early + more });
}

describe('the evidence', () => {
  const isolateC = (cwd, ...more) => isolateReport(['a.c', ...more, ...gcc.split(' ')], { cwd });

  test.each([
    ['crash.ll', 'Confirmed compiler bug: the compiler crashes.'],
    ['wrong-fold.ll', 'Confirmed compiler bug: there is a counterexample.'],
    ['wrong-code.ll', 'Confirmed compiler bug: there is a counterexample.'],
  ])('for %s is the first line', async (name, line) => {
    const { stdout } = await faultline(['isolate', join('examples', name), '--budget', '0']);
    expect(stdout.split('\n')[0]).toBe(line);
  });

  test('is likely where the checks find nothing, and the report says which did not run', async () => {
    const { failure, notes, warnings } = await isolateC(beyondTheInterpreter());
    expect([failure.evidence, warnings]).toEqual(['likely', []]);
    expect(notes.join()).toMatch(/as expected with clang.*not checked: a run in the interpreter/);
  });

  test('comes from the interpreter for a program of several files too', async () => {
    const cwd = temporaryFolder({
      'a.c': `${wrongCode}\n__attribute__((const)) int one(void) { return 1; }\n`,
      'b.c': 'void set(int *to) { *to = 1; }\n',
    });
    const { failure, notes } = await isolateC(cwd, 'b.c');
    expect([failure.evidence, notes.join()]).toEqual([
      'likely',
      expect.stringContaining('as expected with the interpreter'),
    ]);
  });

  test('is not spoilt by inline assembly in another function', async () => {
    const cwd = temporaryFolder({ 'a.c': `${wrongCode}\nvoid rest(void) { __asm__ volatile("nop"); }\n` });
    expect((await isolateC(cwd)).failure.evidence).toBe('likely');
  });

  test('is not spoilt by a string that names a construct, and is by the construct after it', async () => {
    const named = `${wrongCode}\nconst char *remark = "no asm here, and no signal (or clock())";\n`;
    expect((await isolateC(temporaryFolder({ 'a.c': named }))).failure.evidence).toBe('likely');
    const cwd = temporaryFolder({ 'a.c': `${named}long clock(void);\n` });
    const { warnings } = await isolateC(cwd, '--anyway');
    expect(warnings).toEqual([expect.stringContaining(`reads a clock, at a.c:${named.split('\n').length}.`)]);
  });

  test('is absent under --anyway, and likely for a failure that the user defines', async () => {
    const cwd = join(fixtures, 'setjmp');
    const reports = await Promise.all(['--anyway', '--reference=-O0'].map((option) => isolateC(cwd, option)));
    expect(reports.map(({ failure }) => failure.evidence)).toEqual([undefined, 'likely']);
    for (const { warnings } of reports) expect(warnings.join()).toContain('uses setjmp');
  });
});

test("a benchmark entry's crash that does not show is not reproduced", async () => {
  const body =
    'define i32 @f(i32 %x) {\n  %y = call i32 asm "", "=r,0"(i32 %x)\n  %z = add i32 %y, 0\n  ret i32 %z\n}\n';
  const tests = [{ commands: ['opt -passes=instcombine -S %s'], tests: [{ test_name: 'f', test_body: body }] }];
  const cwd = temporaryFolder({ 'entry.json': JSON.stringify({ bug_type: 'crash', tests }) });
  const { exitCode, stderr } = await faultline(['isolate', 'entry.json'], { cwd });
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining('reports a crash, and the compile succeeds')]);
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
