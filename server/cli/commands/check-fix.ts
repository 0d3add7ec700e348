import type { Command } from 'commander';
import { requestFor, writeOutput } from '../files';
import { call } from '../host';
import { addIsolateOptions, type IsolateOptions } from '../options';
import { print, printDocument, toJson } from '../terminal';
import { fixText } from '../text/fix';

interface CheckFixOptions extends IsolateOptions {
  lit: boolean;
  assertionWasWrong?: boolean;
}

export function addCheckFix(program: Command, flags: string[]): Command {
  const command = program
    .command('check-fix')
    .description("rebuild your edits to the compiler's source, and see whether they fix the failure")
    .usage('<file> [sources...] [options] [-- compiler flags]')
    .argument('<file>', 'the reproducer, or its report')
    .argument('[sources...]', 'further sources of the same program')
    .option('--no-lit', "skip the guilty pass's regression tests")
    .option('--assertion-was-wrong', 'the failing assertion was the fault, so the edit may change it');
  return addIsolateOptions(command)
    .option('-o, --output <file>', 'also save the result and the patch as JSON')
    .action(async (file: string, sources: string[], options: CheckFixOptions) => {
      const request = await requestFor(file, options, flags, sources);
      const { lit, assertionWasWrong } = options;
      const result = await call('checkFix', { ...request, lit, assertionWasWrong }, options);
      if (options.json) printDocument(toJson(result));
      else print(fixText(result));
      if (options.output) await writeOutput(options.output, toJson(result));
      process.exitCode = result.fixed ? 0 : 1;
    });
}
