// The `batch` and `merge` commands.
import type { Command } from 'commander';
import { exitCodes } from '../../../base/diagnostics/errors';
import type { BatchSummary, Shard } from '../../../base/protocol/operations';
import { call } from '../host';
import { addIsolateOptions, toRequest, type IsolateOptions } from '../options';
import { printError, printResult } from '../terminal';
import { batchText } from '../text/batch';
import * as values from '../values';

export function addBatch(program: Command, flags: string[]): Command {
  const command = program
    .command('batch')
    .description('isolate every reproducer in a folder, and group them by likely cause')
    .argument('<dir>', "a folder of reproducers, such as a fuzzer's output")
    .option('-o, --output <dir>', 'where to keep the results (default: in the cache)')
    .option('--shard <i/n>', 'take only part i of n', values.shard)
    .option('--retry', 'try again those that gave no report before');
  return addIsolateOptions(command).action(
    async (directory: string, options: IsolateOptions & { shard?: Shard; retry?: boolean }) => {
      const { output, shard, retry } = options;
      const request = { directory, resultsDirectory: output, shard, retry, options: toRequest(options, flags) };
      printSummary(await call('batch', request, options), options);
    },
  );
}

export function addMerge(program: Command): Command {
  return program
    .command('merge')
    .description('summarise the results of several shards as one batch')
    .argument('<dirs...>', 'the --output folders of "faultline batch"')
    .option('-o, --output <dir>', 'also copy all results into this folder')
    .option('--json', 'print the summary as JSON')
    .action(async (directories: string[], options: { output?: string; json?: boolean }) => {
      printSummary(await call('merge', { directories, output: options.output }), options);
    });
}

function printSummary(summary: BatchSummary, options: { json?: boolean }): void {
  printResult(summary, options, batchText);
  const error = summary.notIsolated.find(({ status }) => status === 'error');
  const problems = [...summary.warnings, ...(error ? [`${error.path}: ${error.message}`] : [])];
  for (const problem of problems) printError(`faultline: ${problem}`);
  if (problems.length > 0) process.exitCode = exitCodes.setup;
}
