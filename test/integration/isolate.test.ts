import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { debugCommand, stepDiff } from '../../server/operations/replay';
import { buried } from '../support/buried';
import { faultline, isolateReport, temporaryFolder } from '../support/cli';

const host = { signal: new AbortController().signal, progress() {}, log() {} };
const causal = ({ steps }) => steps.filter((step) => step.causal).map(({ name, role }) => `${name} ${role}`);
const combining = 'llvm/lib/Transforms/InstCombine/InstructionCombining.cpp';

function lineOf({ toolchain }, text) {
  const lines = readFileSync(join(toolchain.sourceRoot, combining), 'utf8').split('\n');
  return 1 + lines.findIndex((line) => line.includes(text));
}

describe('a crash', () => {
  test("the demo's C file leads to the pass, the function and the line", async () => {
    const report = await isolateReport(['examples/crash.c']);
    expect(report.failure).toMatchObject({ kind: 'crash', summary: expect.stringContaining('cast<Ty>()') });
    expect(report.steps.length).toBeGreaterThan(100);
    expect(report.steps.some(({ nesting }) => nesting[0] === 'codegen')).toBe(true);
    expect(report.steps.map(({ name }) => name)).not.toContain('print');
    expect(causal(report)).toContain('instcombine guilty');
    expect(causal(report).length).toBeLessThan(6);

    // The check lets a folded constant through, and the cast takes it for an instruction.
    const check = lineOf(report, 'isa<OverflowingBinaryOperator>(RetVal)');
    const cast = lineOf(report, 'cast<Instruction>(RetVal)->setHasNoSignedWrap');
    expect(report.failure.stack).toContainEqual({ function: 'tryFactorization', path: combining, line: cast });
    expect(report.explanation.branches).toContainEqual(
      expect.objectContaining({ line: check, condition: 'isa<OverflowingBinaryOperator>(RetVal)', was: true }),
    );
    expect(report.files[0].path).toBe(combining);
    expect(report.functions[0].name).toBe('tryFactorization');
    const reasonsAt = (line) =>
      report.spans.slice(0, 5).find((it) => it.path === combining && it.line <= line && line <= it.endLine)?.reasons;
    expect(reasonsAt(check)).toEqual(
      expect.arrayContaining([
        'the failure disappears when this branch is inverted',
        expect.stringMatching(/^line \d+ is reached by \d+ of a sample /),
      ]),
    );
    expect(reasonsAt(cast)).toContain('on the stack of the crash');
  });

  test('the ranking is the same for any number of jobs', async () => {
    const run = (jobs) => isolateReport(['examples/crash.ll', '--budget', '60', '--jobs', jobs]);
    const [one, three] = [await run('1'), await run('3')];
    expect(causal(one)).toEqual(['instcombine guilty']);
    expect(one.spans.length).toBeGreaterThan(100);
    expect([three.steps, three.spans, three.functions]).toEqual([one.steps, one.spans, one.functions]);
  });

  test.each(['compscan', 'nodel', 'rand', 'mbfl', 'sbfl', 'odfl'])(
    'the %s ranker gives the faulty function its best score',
    async (ranker) => {
      const report = await isolateReport([
        'examples/crash.ll',
        '--ranker',
        ranker,
        '--',
        '-passes=sroa,instcombine,dce',
      ]);
      // With one causal step, these rankers cannot tell its functions apart.
      const best = report.functions.filter(({ score }) => score >= 0.999 * report.functions[0].score);
      expect(best.map(({ name }) => name)).toContain('tryFactorization');
      expect(best.length).toBeLessThan(report.toolchain.libraries.length === 1 ? 230 : 500);
      expect(causal(report)).toContain('instcombine guilty');
    },
  );

  test('harmless functions beside the one that crashes change nothing', async () => {
    const crash = readFileSync('examples/crash.ll', 'utf8');
    const cwd = temporaryFolder({ 'alone.ll': crash, 'buried.ll': buried(crash, 40) });
    const ranked = async (file) =>
      (await isolateReport([file, '--budget', '1'], { cwd })).functions.slice(0, 5).map(({ name }) => name);
    expect(await ranked('buried.ll')).toEqual(await ranked('alone.ll'));
  });

  test('legacy pass flags are steps too', async () => {
    const report = await isolateReport([
      'examples/crash.ll',
      '--budget',
      '0',
      '--',
      '-mem2reg',
      '-dce',
      '-instcombine',
    ]);
    expect(report.steps.map(({ name }) => name)).toEqual(['mem2reg', 'dce', 'instcombine']);
  });

  test("a report gives a step's diff and a command to debug", async () => {
    const report = await isolateReport(['examples/crash.ll', '--budget', '0']);
    const { before, after } = await stepDiff({ report, step: 0, options: {} }, host);
    expect([before.includes('alloca'), after.includes('alloca')]).toEqual([true, false]);
    const { args } = await debugCommand({ report, options: {} }, host);
    expect(args[0]).toMatch(/^-passes=function\(instcombine[^,]*$/);
    expect(existsSync(args.at(-1))).toBe(true);
  });

  test("a crash of clang's front end is reported as one, with its stack", async () => {
    const folder = temporaryFolder({ 'parser.c': '#pragma clang __debug crash\n' });
    const report = await isolateReport([join(folder, 'parser.c'), '--', '-O2']);
    expect(causal(report)).toEqual(['preprocess guilty', 'line 1: #pragma clang __debug crash guilty']);
    expect(report.failure.stack.map((frame) => frame.function).join()).toContain('Preprocessor::');
    expect(report.notes.join()).toContain('faultline prepare --clang');
  });
});

test('a hang is traced to its pass, with a sample of its stack', async () => {
  const report = await isolateReport(['test/fixtures/hang.ll', '--timeout', '2', '--budget', '0']);
  expect(report.failure.kind).toBe('hang');
  expect(causal(report)).toEqual(['instcombine guilty']);
  expect(report.failure.stack.map((frame) => frame.function)).toContain('InstCombinerImpl::run');
  expect(report.failure.summary).toMatch(/does not finish within 2 s, in .*InstCombine/);
});

test('a pass that keeps coming back to the same code is a hang, and the rewrites of a round are shown', async () => {
  const { failure, explanation } = await isolateReport(['test/fixtures/hang.ll', '--budget', '0']);
  expect(failure).toMatchObject({ kind: 'hang', summary: expect.stringMatching(/coming back to the same code/) });
  expect(explanation.story).toMatch(/^instcombine does not finish on @spin: 3 rewrites undo each other/);
  const marked = explanation.changes.filter(({ wrong }) => wrong);
  expect(marked.map(({ text, origin }) => `${origin[0].function} ${text.split(' ')[2]}`).sort()).toEqual([
    'InstCombinerImpl::visitMul sub',
    'InstCombinerImpl::visitSub sub',
    'Negator::visitImpl mul',
  ]);
});

describe('wrong code', () => {
  const wrongCode = readFileSync('examples/wrong-code.ll', 'utf8');

  test('a stock compiler gives the causal steps, and says how to get heat', async () => {
    const report = await isolateReport(['examples/wrong-code.ll', '--toolchain', 'stock-llvm-19']);
    expect(report.failure).toMatchObject({
      kind: 'miscompilation',
      summary: 'The program prints "other" instead of "zero".',
    });
    expect(causal(report)).toEqual(['constraint-elimination guilty']);
    expect(report.files).toEqual([]);
    expect(report.notes.join()).toMatch(/no heat.*assertions.*faultline prepare/);
  });

  test('a miscompilation is ranked, with the wrong fold first', async () => {
    const report = await isolateReport(['examples/wrong-fold.ll', '--budget', '120']);
    expect(report.failure.kind).toBe('miscompilation');
    expect(causal(report)).toEqual(['instcombine guilty']);
    expect(report.files[0].path).toMatch(/InstCombineMulDivRem\.cpp$/);
    expect(report.functions[0].name).toBe('simplifyIRemMulShl');
    expect(report.spans[0].function).toBe('simplifyIRemMulShl');
  });

  test('a causal pass that is not instrumented is named', async () => {
    const report = await isolateReport(['examples/wrong-code.ll', '--budget', '0']);
    const isNamed = /not instrumented.*constraint-elimination/.test(report.notes.join());
    const isMissing = !report.toolchain.libraries.includes('Scalar');
    const isOffered = report.notes.join().includes(`prepare --libraries Scalar --toolchain ${report.toolchain.id}`);
    expect([isNamed, isOffered]).toEqual([isMissing, isMissing]);
    expect(report.missingCode).toEqual(isMissing ? { libraries: ['Scalar'], backend: [] } : undefined);
  });

  test('expected output, a runner, arguments and standard input reach the program', async () => {
    const folder = temporaryFolder({
      'echo.ll': wrongCode
        .replace(
          '@main() {',
          '@main(i32 %count) {\n  %read = call i32 @getchar()\n  %sum = add i32 %read, %count\n  call i32 @putchar(i32 %sum)',
        )
        .concat('declare i32 @getchar()\ndeclare i32 @putchar(i32)\n'),
      input: 'a',
      expected: 'czero\n',
    });
    const options = ['--expect-stdout', 'expected', '--stdin', 'input', '--program-arg', 'x', '--runner', 'env A=1'];
    const report = await isolateReport(['echo.ll', ...options, '--toolchain', 'stock-llvm-19'], { cwd: folder });
    expect(report.failure.summary).toBe('The program prints "cother" instead of "czero".');
  });

  test('a program that differs from run to run cannot be judged', async () => {
    const source = '#include <stdio.h>\n#include <stdlib.h>\nint main(void) { printf("%u", arc4random()); }\n';
    const { exitCode, stderr } = await faultline([
      'isolate',
      join(temporaryFolder({ 'random.c': source }), 'random.c'),
      '--',
      '-O1',
    ]);
    expect([exitCode, stderr]).toEqual([3, expect.stringContaining('from run to run')]);
  });

  test('a fault in instruction selection is not blamed on other steps', async () => {
    const report = await isolateReport(['test/fixtures/wrong-selection.ll', '--budget', '0']);
    expect(report.command.compiler).toBe('llc');
    expect(causal(report)).toEqual([expect.stringMatching(/isel guilty$/)]);
    expect(report.steps.filter(({ role }) => role === 'pruned').length).toBeGreaterThan(10);
  });

  test.each(['16', '19', '22'])('a test script steers the search in stock LLVM %s', async (version) => {
    const folder = temporaryFolder({
      'twice.ll':
        'define i32 @twice(i32 %x) {\n  %slot = alloca i32\n  store i32 %x, ptr %slot\n  %y = load i32, ptr %slot\n  %sum = add i32 %x, %y\n  ret i32 %sum\n}\n',
    });
    const script = join(folder, 'shifts.sh');
    writeFileSync(script, '#!/bin/sh\ngrep -q "= shl" "$1"\n', { mode: 0o755 });
    const report = await isolateReport([
      join(folder, 'twice.ll'),
      '--test',
      script,
      '--toolchain',
      `stock-llvm-${version}`,
      '--',
      '-O2',
    ]);
    expect(report.steps.length).toBeGreaterThan(60);
    expect(causal(report)).toEqual(['instcombine guilty']);
  });
});
