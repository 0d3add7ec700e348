import { expect, test } from 'vitest';
import { faultline, isolateReport, temporaryFolder } from '../support/cli';

const quick = ['--budget', '0', '--compiler', 'llc'];
const run = (ir, flags) =>
  faultline(['isolate', 'a.ll', ...quick, '--', ...flags.split(' ')], { cwd: temporaryFolder({ 'a.ll': ir }) });

const clamp = `define double @clamp(double %v) {
  %above = fcmp ogt double %v, -0.0
  %r = select i1 %above, double %v, double -0.0
  ret double %r
}`;
const fused = `define half @mad(half %a, half %b, half %c) {
  %r = call half @llvm.fma.f16(half %a, half %b, half %c)
  ret half %r
}`;
const sum = `define i128 @sum(ptr %p) {
  %bytes = load <16 x i8>, ptr %p
  %wide = zext <16 x i8> %bytes to <16 x i128>
  %r = call i128 @llvm.vector.reduce.add.v16i128(<16 x i128> %wide)
  ret i128 %r
}`;

test.each([
  [
    'the sign of a zero, under QEMU',
    clamp,
    '-mtriple=riscv64 -mattr=+d',
    /@clamp returns 0.* instead of -0.* when %v = 0/,
  ],
  ['a double rounding, which needs a tie', fused, '-O2', /@mad returns .* instead of .* when %a = /],
  ['code that is wrong at -O0 too, and reads memory', sum, '-O0', /@sum returns .* instead of /],
])('a function without a main shows wrong machine code: %s', async (_, ir, flags, summary) => {
  const cwd = temporaryFolder({ 'a.ll': ir });
  const { failure, explanation } = await isolateReport(['a.ll', ...quick, '--', ...flags.split(' ')], { cwd });
  expect(failure).toMatchObject({ kind: 'miscompilation', judge: 'machine-code', evidence: 'confirmed' });
  expect(failure.summary).toMatch(summary);
  expect(failure.counterexample).toMatch(/The IR gives: .*\nThe machine code gives: /);
  expect(explanation.story).toMatch(/makes @\w+ return .* instead of /);
});

const healthy = `define signext i7 @narrow(i7 signext %a, i8 zeroext %b) {
  %t = trunc i8 %b to i7
  %r = sdiv i7 %a, %t
  ret i7 %r
}
define <3 x i33> @lanes(<3 x i33> %a, <3 x i33> %b) {
  %r = shl nuw <3 x i33> %a, %b
  ret <3 x i33> %r
}
define fastcc fp128 @library(fp128 %a, float %b) {
  %wide = fpext float %b to fp128
  %r = fmul fp128 %a, %wide
  ret fp128 %r
}
define i64 @exchange(ptr %p, i64 %old, i64 %new) {
  %pair = cmpxchg ptr %p, i64 %old, i64 %new seq_cst seq_cst
  %seen = extractvalue { i64, i1 } %pair, 0
  ret i64 %seen
}
define void @swap(ptr %p, ptr %q) {
  %a = load i24, ptr %p, align 1
  %b = load i24, ptr %q, align 1
  store i24 %b, ptr %p, align 1
  store i24 %a, ptr %q, align 1
  ret void
}`;

test.each(['-mtriple=x86_64', '-mtriple=aarch64', '-mtriple=riscv64 -mattr=+m,+a,+d'])(
  'right machine code passes, with poison and undefined behaviour left out: %s',
  async (flags) => {
    const { stderr } = await run(healthy, `-O2 ${flags}`);
    // The stock llc has no assertions, which is the only doubt.
    expect(stderr).toContain('No failure shows.');
    expect(stderr).not.toContain('machine code');
  },
);

const divide = 'define i32 @f(i32 %a, i32 %b) {\n  %r = udiv i32 %a, %b\n  ret i32 %r\n}';
test.each([
  ['a helper that no library has', divide, '-mtriple=riscv32', /calls what no library .*__udivsi3/],
  ['thread-local storage', `@t = thread_local global i32 1\n${divide}`, '-O2', /no verdict on thread-local variables/],
  ['a target that the harness lacks', divide, '-mtriple=msp430', /no verdict on code for msp430/],
])('%s gives no verdict, and is named', async (_, ir, flags, said) => {
  const { exitCode, stderr } = await run(ir, flags);
  expect([exitCode, stderr]).toEqual([3, expect.stringMatching(said)]);
});

test('the C beside IR in an issue is linked with it', async () => {
  const driver =
    '#include <stdio.h>\nint mad(short, short, short);\nint main(void) { printf("%d\\n", mad(0x4200, 0x6156, 1)); }';
  const ir = `define i32 @mad(i16 %a, i16 %b, i16 %c) {
  %x = bitcast i16 %a to half
  %y = bitcast i16 %b to half
  %z = bitcast i16 %c to half
  %r = call half @llvm.fma.f16(half %x, half %y, half %z)
  %n = fptosi half %r to i32
  ret i32 %n
}`;
  const issue = `# [X86] Miscompile in llc\n\n~~~llvm\n${ir}\n~~~\n\n~~~c\n${driver}\n~~~\n`;
  const cwd = temporaryFolder({ 'issue.md': issue });
  const { failure } = await isolateReport(['issue.md', '--budget', '0'], { cwd });
  expect(failure.summary).toContain('returns 2048 instead of 2050 when %a = 16896, %b = 24918, %c = 1');
});

test.each([
  [
    '-march, which some targets ignore',
    'c',
    'int f(int on, int x) { return on ? x : 0; }',
    'clang -O1 -march=rv32imxventanacondops -c a.c',
    '--target=riscv32-unknown-linux-gnu',
  ],
  [
    'a tag in the title',
    'llvm',
    'define x86_fp80 @f(x86_fp80 %a) {\n  %r = fadd x86_fp80 %a, %a\n  ret x86_fp80 %r\n}',
    'llc -global-isel',
    '-mtriple=aarch64',
  ],
  [
    '-mcpu',
    'llvm',
    'define x86_fp80 @f(x86_fp80 %a) {\n  %r = fadd x86_fp80 %a, %a\n  ret x86_fp80 %r\n}',
    'llc -global-isel -mcpu=grace',
    '-mtriple=aarch64',
  ],
])('the target follows from %s', async (kind, language, code, command, flag) => {
  const tag = kind.includes('tag') ? '[AArch64] ' : '';
  const cwd = temporaryFolder({
    'issue.md': `# ${tag}Crash\n\n~~~${language}\n${code}\n~~~\n\n\`${command}\` crashes.\n`,
  });
  const report = await isolateReport(['issue.md', '--budget', '0'], { cwd });
  expect(report.command.args.join(' ')).toContain(flag);
  expect(report.missingCode.backend).toHaveLength(1);
  expect(report.confidence).toBeUndefined();
});
