// The `isolate` command.
import type { Command } from 'commander';
import { basename, join } from 'node:path';
import { messageOf } from '../../../base/diagnostics/errors';
import type { Report } from '../../../base/protocol/report';
import { printable } from '../../../base/text/printable';
import { checkOutput, requestFor, writeOutput } from '../files';
import type { OutputOptions } from '../host';
import { call } from '../host';
import { addIsolateOptions, type IsolateOptions } from '../options';
import { saveStep } from '../saved-step';
import { printError, printResult, toJson } from '../terminal';
import { storyText, suspectsText } from '../text/report';

export type ReportOptions = IsolateOptions & { details?: boolean; save?: string };

export function addIsolate(program: Command, flags: string[]): Command {
  const command = program
    .command('isolate')
    .description('find the passes and the compiler lines behind a failure')
    .argument('<file>', 'IR, C, C++, an issue, a crash script, a log or a report; - for standard input')
    .argument('[sources...]', 'further sources of the same program');
  return addReportOptions(addIsolateOptions(command)).action(
    async (file: string, sources: string[], options: ReportOptions) => {
      const request = await requestFor(file, options, flags, sources);
      if (options.save !== undefined) checkFolder(options.save, [file, ...sources]);
      await printReport(options, (hooks) => call('isolate', request, hooks));
    },
  );
}

export const addReportOptions = (command: Command) =>
  command
    .option('--baseline', "use the tools from before your edit to the compiler's source")
    .option('-o, --output <file>', 'also save the report as JSON')
    .option('--details', 'also print every change, the counterexample, the files and the hottest lines')
    .option('--save <folder>', 'where to save the code before and after the guilty step, instead of the cache');

/** Prints the explanation as soon as there is one, and the suspects when `run` has ended. */
export async function printReport(
  options: ReportOptions,
  run: (options: OutputOptions) => Promise<Report>,
): Promise<void> {
  const { json, output, details, save } = options;
  let hasTold = json;
  const tell = (report: Report) => {
    if (!hasTold) process.stdout.write(`${printable(storyText(report, details))}\n\n`);
    hasTold = true;
  };
  const report = await run({ ...options, onExplained: tell });
  tell(report);
  // A cache that is full or read-only must not cost the result.
  const warn = (error: unknown) => void printError(`The step was not saved: ${messageOf(error)}`);
  const saved = json && !save ? undefined : await saveStep(report, save).catch(warn);
  printResult(report, options, () => suspectsText(report, { details, saved }));
  if (output) await writeOutput(output, toJson(report));
}

export function checkFolder(folder: string, inputs: string[]): void {
  const ours = inputs.map((input) => basename(input)).filter((name) => /^(before|after|input)\./.test(name));
  for (const name of ['replay.sh', ...ours]) checkOutput(join(folder, name), inputs, 'save');
}
