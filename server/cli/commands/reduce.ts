import { Option, type Command } from 'commander';
import { exportReport } from '../../export';
import { requestFor, writeOutput } from '../files';
import { withHost } from '../host';
import { addIsolateOptions, type IsolateOptions } from '../options';
import { printDocument, printError, toJson } from '../terminal';

export function addReduce(program: Command, flags: string[]): Command {
  const command = program
    .command('reduce')
    .description('make a minimal IR test with the shortest pipeline and a RUN line')
    .usage('<file> [options] [-- compiler flags]')
    .argument('<file>', 'the reproducer')
    .addOption(new Option('--markdown', 'print a comment for the issue, with the ranking').conflicts('json'));
  return addIsolateOptions(command)
    .option('-o, --output <file>', 'also save what is printed')
    .action(async (file: string, options: IsolateOptions & { markdown?: boolean }) => {
      const request = await requestFor(file, options, flags);
      const { reduce } = await import('../../reduce');
      const { isolate } = await import('../../isolate');
      const { reduction, report } = await withHost(options, async (host) => ({
        reduction: await reduce(request, host),
        report: options.markdown ? await isolate(request, host) : undefined,
      }));
      const text = report
        ? exportReport(report, 'markdown', reduction)
        : options.json
          ? toJson(reduction)
          : reduction.text;
      printDocument(text);
      if (!options.quiet) printError(`Reduced from ${reduction.linesBefore} to ${reduction.linesAfter} lines.`);
      reduction.notes.forEach(printError);
      if (options.output) await writeOutput(options.output, text);
    });
}
