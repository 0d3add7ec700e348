// Writes the lit test for a fix of MLIR: the errors that the fixed tool gives, or else the operations that it leaves.
import { errorOf } from '../../base/diagnostics/errors';
import type { RegressionTest } from '../../base/protocol/fixes';
import type { Reduction } from '../../base/protocol/report';
import { excerpt } from '../../analysis/judges/judge';
import { joinWords } from '../../base/text/shell-words';
import type { Reproducer } from '../../input/types';
import { freePath } from '../llvm/lit/test-place';
import { refuseDirectives } from '../llvm/lit/write-test';
import { foldersFor } from './regression-tests';
import type { MlirStage } from './stage';
import { extension, isRejected } from './tool';

export async function writeTest(
  old: MlirStage,
  fixed: MlirStage,
  reduction: Reduction,
  original: Reproducer,
): Promise<RegressionTest> {
  const input = reduction.text.replace(/^(\/\/.*\n)*\s*/, '');
  refuseDirectives(old.flags(), input);
  const [before, after] = await Promise.all([old.compile({ input }), fixed.compile({ input })]);
  if (after.output === undefined || before.output === after.output) throw errorOf('no-verify-test');
  const isInvalid = isRejected(after);
  const runLine = `// RUN: ${joinWords(['mlir-opt', ...old.flags()])} %s ${isInvalid ? '-verify-diagnostics' : '| FileCheck %s'}`;
  const text = `${runLine}\n\n${isInvalid ? withExpectedErrors(input, after.output) : `${checkLinesOf(after.output)}\n${input}`}`;
  if (isInvalid && isRejected(await fixed.compile({ input: text, extraArgs: ['-verify-diagnostics'] })))
    throw errorOf('no-verify-test');
  const sourceRoot = fixed.setup.context.toolchain.sourceRoot!;
  const [folder = 'mlir/test/Transforms'] = foldersFor(input, sourceRoot);
  const topic = `${reduction.passes.at(-1) ?? 'invalid'}-crash`;
  return {
    text,
    runLine,
    path: freePath(folder, original, { prefix: 'pr', topic }, extension, sourceRoot),
    input,
    before: before.output && excerpt(before.output),
    after: excerpt(after.output),
    outputExtension: isInvalid ? '.txt' : extension,
    notes: reduction.notes,
  };
}

/** The note that shows the operation is not printed under -verify-diagnostics. */
export function withExpectedErrors(input: string, printed: string): string {
  const messages = [
    ...printed.matchAll(/^\S.*?:(\d+):\d+: (error|warning|remark|note): (?!see current operation)([^{}\n]*)/gm),
  ];
  const lines = input.split('\n').flatMap((code, index) => {
    const own = messages.filter(([, line]) => Number(line) === index + 1);
    return [
      ...own.map(([, , kind, text]) => `${/^\s*/.exec(code)![0]}// expected-${kind} @below {{${text!.trim()}}}`),
      code,
    ];
  });
  return lines.join('\n');
}

/** The names of values change with the printer, so they are left open. */
export function checkLinesOf(output: string): string {
  const lines = output
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  const open = (line: string) =>
    line.replace(/\{\{|\[\[|%[\w.$#-]+/g, (it) => (it[0] === '%' ? '%{{.*}}' : `{{\\${it[0]}\\${it[0]}}}`));
  return lines.map((line) => `// CHECK: ${open(line)}\n`).join('');
}
