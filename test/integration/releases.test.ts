import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import type { Report } from '../../server/base/protocol/report';
import { llvmCompiler } from '../../server/components/llvm/open';
import type { LlcStage } from '../../server/components/llvm-codegen/stage';
import { isolate } from '../../server/operations/isolate';
import { stepDiff } from '../../server/operations/replay';
import { withSession } from '../../server/operations/session';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { projectRoot, temporaryFolder } from '../support/cli';

const host = { signal: new AbortController().signal, progress() {}, log() {} };
const checkedSum = readFileSync(join(projectRoot, 'test/fixtures/checked-sum.ll'), 'utf8');
const twoLoads = `
define i64 @f(ptr %p) {
  %a = load i64, ptr %p
  %q = getelementptr i8, ptr %p, i64 8
  %b = load i64, ptr %q
  %c = add i64 %a, %b
  ret i64 %c
}`;

function program(name: string, body: string): string {
  const path = join(temporaryFolder({ [name]: `#!/bin/sh\n${body}\n` }), name);
  chmodSync(path, 0o755);
  return path;
}

/** Takes it for the failure that `condition` holds of the output, which is in "$1". */
function isolateWhere(condition: string, version: string, text: string, command: string) {
  const [compiler, ...args] = command.split(' ');
  const [source, testScript] = [{ text, name: 'a.ll' }, program('test.sh', condition)];
  return isolate({ source, compiler: compiler as 'opt', args, testScript, toolchain: `stock-llvm-${version}` }, host);
}

function withLlc<T>(version: string, text: string, args: string[], work: (stage: LlcStage) => Promise<T>) {
  return withSession({}, host, async (session) => {
    const toolchain = await resolveToolchain({ id: `stock-llvm-${version}`, family: 'llvm' }, host);
    const reproducer = { name: 'a.ll', language: 'll', content: Buffer.from(text), compiler: 'llc' };
    return work((await llvmCompiler.open(reproducer, args, toolchain, session)).first as LlcStage);
  });
}

const guilty = ({ steps }: Report) => steps.filter(({ role }) => role === 'guilty').map(({ name }) => name);

afterEach(() => void vi.unstubAllEnvs());

describe.each(['19', '22'])('LLVM %s', (version) => {
  test('a pass of a target is left out, and blamed', async () => {
    const report = await isolateWhere('grep -q ldp "$1"', version, twoLoads, 'llc -O2 -mtriple=aarch64');
    expect(guilty(report)).toEqual(['aarch64-ldst-opt']);
    expect(report.steps.find(({ role }) => role === 'guilty')!.without!.outcome).toBe('pass');
    expect(report.notes.join()).toContain('`faultline prepare --backend AArch64`');
  });

  test.each([
    ['x86_64', ['loop-reduce', 'x86-optimize-leas', 'x86-avoid-sfb']],
    ['aarch64', ['loop-reduce', 'aarch64-ccmp', 'postmisched']],
    ['riscv64', ['loop-reduce', 'riscv-opt-w-instrs', 'machine-combiner']],
  ])('%s has steps that can be left out, even all at once', (architecture, expected) =>
    withLlc(version, checkedSum, ['-O2', `-mtriple=${architecture}`], async (stage) => {
      const optional = stage.steps.filter(({ required }) => !required).map(({ name }) => name.toLowerCase());
      expect(optional).toEqual(expect.arrayContaining(expected));
      const [all, none] = await Promise.all([stage.compile({}), stage.compile({ steps: [] })]);
      expect(none.output).toContain('sum:');
      expect(none.output).not.toBe(all.output);
    }),
  );

  test('debug counters are used without assertions only where they count', () =>
    withLlc(version, twoLoads, ['-O2'], async (stage) => {
      expect((await stage.plainest()) !== undefined).toBe(Number(version) >= 22);
    }));
});

test("LLVM 22's expanded pipeline unswitches after indvars, as -O2 does", async () => {
  const report = await isolateWhere('grep -q "x i64>" "$1"', '22', checkedSum, 'opt -O2');
  expect(guilty(report)).toEqual(['loop-vectorize']);
  expect(report.notes.join()).not.toContain('list of passes');
});

test('a pass of llc that no flag of its own skips is blamed by either of its names', async () => {
  const text = 'define i32 @f(i32 %x) {\n  %y = and i32 %x, 2098176\n  ret i32 %y\n}';
  for (const version of ['19', '22']) {
    const report = await isolateWhere('! grep -q movk "$1"', version, text, 'llc -O2 -mtriple=aarch64');
    expect(guilty(report)).toEqual(['aarch64-mi-peephole-opt']);
  }
});

test("llc's new pass manager has steps too", () =>
  withLlc('22', checkedSum, ['-O2', '-enable-new-pm'], async ({ steps }) => {
    expect(steps.find(({ name }) => name === 'machine-sink')?.nesting).toEqual(['codegen', 'machine-function']);
    expect(steps.find(({ name }) => name === 'x86-isel')?.required).toBe(true);
  }));

test('a report from before llc listed its loop passes still gives the diff of its own step', async () => {
  const report = await isolateWhere('grep -q ldp "$1"', '19', twoLoads, 'llc -O2 -mtriple=aarch64');
  const steps = report.steps.filter(({ name }) => name !== 'loop-reduce').map((step, id) => ({ ...step, id }));
  const step = steps.find(({ role }) => role === 'guilty')!.id;
  const { before, after } = await stepDiff({ report: { ...report, steps }, step, options: {} }, host);
  expect([before.includes('LDPXi'), after.includes('LDPXi')]).toEqual([false, true]);
});

describe('where the printed pipeline inlines less than -O3 does', () => {
  const stores = Array.from({ length: 78 }, (_, index) => `  store volatile i32 ${index}, ptr %p`).join('\n');
  const text = `define void @big(ptr %p) {\n${stores}\n  ret void\n}
    define void @caller(ptr %p) {\n  call void @big(ptr %p)\n  ret void\n}`;
  const isCalled = 'grep -q "call void @big" "$1"';

  test.each([
    ['only the command fails', `! ${isCalled}`, /^The failure shows under your own pipeline/m],
    ['only the list fails', `${isCalled} && grep -q local_unnamed_addr "$1"`, /^Your command itself does not fail/m],
    ['both fail', 'grep -q local_unnamed_addr "$1"', /gives other output than the command itself/],
  ])('the report says so when %s', async (_, condition, note) => {
    expect((await isolateWhere(condition, '19', text, 'opt -O3')).notes.join('\n')).toMatch(note);
  });
});

test('an opt that has dropped -Os gets -O2 with optsize', async () => {
  // No release that can be installed does so yet.
  const opt = program(
    'opt',
    `case "$*" in
      --version) echo "LLVM version 23.1.0" ;;
      *'<Os>'*) echo 'LLVM ERROR: The optimization level "Os" is no longer supported. Use O2' >&2; exit 1 ;;
      *) exec opt-19 "$@" ;;
    esac`,
  );
  vi.stubEnv('PATH', [join(opt, '..'), process.env.PATH].join(delimiter));
  const report = await isolateWhere('grep -q optsize "$1"', '23', twoLoads, 'opt -Os');
  expect([report.failure.kind, guilty(report)]).toEqual(['miscompilation', ['forceattrs']]);
  expect(report.notes.join()).toContain('ran default<O2> with -force-attribute=optsize');
});
