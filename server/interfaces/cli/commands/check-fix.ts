// The `check-fix` command.
import type { Command } from 'commander';
import type { FixResult, IsolateRequest, RegressionTest } from '../../../base/protocol/operations';
import { fixSummary } from '../../../base/text/fix-sections';
import { checkOutput, inputsOf, requestFor, writeOutput } from '../files';
import { call } from '../host';
import { addIsolateOptions, type IsolateOptions } from '../options';
import { print, printDocument, printError, toJson } from '../terminal';
import * as values from '../values';

interface CheckFixOptions extends IsolateOptions {
  lit: boolean;
  assertionWasWrong?: boolean;
  variants?: number;
  emitTest?: string;
  emitChecks?: string;
  describe?: string;
}

export function addCheckFix(program: Command, flags: string[]): Command {
  const command = program
    .command('check-fix')
    .description("rebuild your edits to the compiler's source, and see whether they fix the failure")
    .argument('<file>', 'the reproducer, or its report')
    .argument('[sources...]', 'further sources of the same program')
    .option('--no-lit', 'skip the regression tests that reach the edit')
    .option('--assertion-was-wrong', 'the failing assertion was the fault, so the edit may change it')
    .option('--variants <n>', 'variants of the reproducer to try (default: 120, or 0 with --no-lit)', values.decimal)
    .option('--emit-test <file>', 'save a lit test that fails before the edit and passes after it')
    .option('--emit-checks <file>', 'save a patch with new CHECK lines for the tests that only changed')
    .option('--describe <file>', "save a draft of the pull request's description");
  return addIsolateOptions(command)
    .option('-o, --output <file>', 'also save the result and the patch as JSON')
    .action(async (file: string, sources: string[], options: CheckFixOptions) => {
      const request = await requestFor(file, options, flags, sources);
      const { lit, assertionWasWrong, variants, emitTest, emitChecks, describe, output } = options;
      for (const path of [emitTest, emitChecks, describe]) checkOutput(path, inputsOf(options, file, ...sources));

      const result = await call('checkFix', { ...request, lit, assertionWasWrong, variants }, options);
      if (!options.json) print(fixSummary(result, 'terminal'));
      const checksPatch = result.lit?.checksPatch;
      if (emitChecks && checksPatch) await writeOutput(emitChecks, checksPatch);
      else if (emitChecks) printError(`No test needs new CHECK lines, so ${emitChecks} was not written.`);
      else if (checksPatch) printError('--emit-checks FILE saves new CHECK lines for the tests that only changed.');
      let regressionTest: RegressionTest | undefined;
      try {
        if (emitTest) regressionTest = await saveTest(emitTest, result, request, options);
      } finally {
        // The check stands, whatever becomes of the test.
        if (options.json) printDocument(toJson({ ...result, regressionTest }));
        if (output) await writeOutput(output, toJson({ ...result, regressionTest }));
      }
      if (describe) {
        const report = await (await import('../../../input/case/from-report')).reportIn(request.source);
        await writeOutput(describe, await call('describeFix', { result, test: regressionTest, report }));
      }
      process.exitCode = result.fixed ? 0 : 1;
    });
}

async function saveTest(path: string, result: FixResult, request: IsolateRequest, options: IsolateOptions) {
  if (!result.fixed && !result.needsTestUpdates) {
    return void printError(`${path} was not written, as its CHECK lines would record an edit that is no fix.`);
  }
  const test = await call('regressionTest', request, options);
  await writeOutput(path, test.text);
  (options.json ? printError : print)(
    `\n${path} fails before the edit and passes after it. It belongs at ${test.path}.`,
  );
  return test;
}
