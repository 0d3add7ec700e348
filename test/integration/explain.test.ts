import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { splitWords } from '../../server/base/text/shell-words';
import { debugCommand, stepDiff } from '../../server/operations/replay';
import { faultline, isolateReport, temporaryFolder } from '../support/cli';

const host = { signal: new AbortController().signal, progress() {}, log() {} };
const lineIn = (text, line) => text.split('\n')[line - 1].trim();
const sourceAt = ({ toolchain }, { path, line }) =>
  lineIn(readFileSync(join(toolchain.sourceRoot, path), 'utf8'), line);

const wrongFold = `; RUN: opt -passes=instcombine -S %s
define i32 @badly(i32 %x) {
  %a = shl nsw i32 %x, 31
  %b = mul nsw i32 %x, 7
  %rest = srem i32 %a, %b
  ret i32 %rest
}
`;

test('a wrong fold leads to the line and the execution that made it', async () => {
  // The same fold runs twice here, and is wrong only the second time.
  const input = `${readFileSync('examples/wrong-fold.ll', 'utf8')}define void @untouched() {\n  ret void\n}\n`;
  const report = await isolateReport(['-', '--budget', '0'], { input });
  const { story, before, after, changes, values } = report.explanation;
  expect(story).toMatch(/^instcombine makes @folded_badly return \S+ instead of \S+ when %x = /);
  expect(before).not.toContain('@untouched');

  const [wrong, ...others] = changes;
  expect(wrong).toMatchObject({ kind: 'created', wrong: true, function: '@folded_badly' });
  expect(others.filter((change) => change.wrong)).toEqual([]);
  expect(lineIn(after, wrong.afterLine)).toBe(wrong.text);
  expect(wrong.origin[0]).toMatchObject({ function: 'simplifyIRemMulShl' });
  expect(sourceAt(report, wrong.origin[0])).toContain('CreateMul');
  expect(wrong.origin.find((frame) => frame.function.endsWith('visitSRem')).hit).toBe(2);
  expect(report.sourceHashes).toHaveProperty([wrong.origin[0].path]);

  const gone = others.filter((change) => change.function === '@folded_badly');
  expect(gone.map(({ kind }) => kind).sort()).toEqual(['erased', 'erased', 'replaced']);
  for (const change of gone) expect(lineIn(before, change.beforeLine)).toBe(change.text);
  expect(changes.every(({ origin }) => origin.length > 0)).toBe(true);
  expect(wrong.why).toContain(`is ${values.after.find(({ line }) => line === wrong.afterLine).value},`);
});

test('the result fits one screen, and the command that it prints replays the step', async () => {
  const folder = temporaryFolder();
  const { stdout } = await faultline(['isolate', '-', '--budget', '0', '--save', folder], { input: wrongFold });
  expect(stdout).toMatch(
    /^Confirmed.*\n\ninstcombine makes @badly[^]*created by simplifyIRemMulShl[^]*#1 +guilty[^]*Functions/,
  );
  expect(stdout.split('\n').length).toBeLessThan(30);

  const args = splitWords(readFileSync(join(folder, 'replay.sh'), 'utf8').replace(' "$@"\n', '')).slice(1);
  const replayed = await faultline(args);
  expect(replayed.stdout).toContain(readFileSync(join(folder, 'after.ll'), 'utf8').trim());
});

test('a crash names the instruction in hand, and the steps after it never ran', async () => {
  const report = await isolateReport(['examples/crash.ll', '--budget', '0']);
  const { story, handling, changes, replay } = report.explanation;
  expect(story).toBe('instcombine crashes on @times_forty');
  expect((handling ?? changes[0]).text).toMatch(/= add i64 %times8, %times32/);

  const diffOf = (name) =>
    stepDiff({ report, options: {}, step: report.steps.find((it) => it.name === name).id }, host);
  const crashing = await diffOf('instcombine');
  expect(crashing).toMatchObject({ ending: 'crashes', after: expect.stringContaining('Assertion') });
  expect(crashing.after).not.toMatch(/0x[\da-f]{6}/);
  expect(await diffOf('simplifycfg')).toMatchObject({ ending: 'never-ran' });

  const { args } = await debugCommand({ report, options: {} }, host);
  expect(readFileSync(args.at(-1), 'utf8')).toBe(replay.input);
  const hostile = { ...report.explanation, replay: { ...replay, args: ['-load-pass-plugin=/tmp/evil.so'] } };
  await expect(debugCommand({ report: { ...report, explanation: hostile }, options: {} }, host)).rejects.toThrow(
    /load/,
  );
});

test('run hands over arguments, streams and the exit status', async () => {
  const input = 'define i32 @f() {\n  %a = add i32 1, 2\n  ret i32 %a\n}\n';
  expect((await faultline(['run', '--baseline', 'opt', '-S', '-passes=instcombine'], { input })).stdout).toContain(
    'ret i32 3',
  );
  expect((await faultline(['run', 'opt', '--version'])).stdout).toContain('LLVM version 19');
  expect((await faultline(['run', 'opt', '--no-such-flag'])).exitCode).toBe(1);
  expect(await faultline(['run', 'constructor'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('It has: opt'),
  });
});

test("langref prints the checkout's own sections", async () => {
  const { stdout } = await faultline(['langref', 'udiv', 'exact', '@llvm.ctpop.i32', 'noundef']);
  expect(stdout).toMatch(
    /# udiv Instruction[^]*Division by zero[^]*# exact, in the udiv[^]*# llvm\.ctpop[^]*# noundef/,
  );
  expect(stdout).not.toContain('# sdiv');
  expect((await faultline(['langref', 'frobnicate'])).exitCode).toBe(2);
});
