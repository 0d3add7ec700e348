// The `reduce` command.
import { Option, type Command } from 'commander';
import { checkOutput, inputsOf, requestFor, writeOutput } from '../files';
import { call } from '../host';
import { addIsolateOptions, type IsolateOptions } from '../options';
import { printDocument, printError, toJson } from '../terminal';

type ReduceOptions = IsolateOptions & { markdown?: boolean; report?: string; keepSource?: boolean };

export function addReduce(program: Command, flags: string[]): Command {
  const command = program
    .command('reduce')
    .description('make a minimal IR test with the shortest pipeline and a RUN line')
    .argument('<file>', 'the reproducer, or its report')
    .argument('[sources...]', 'further sources of the same program')
    .option('--keep-source', 'reduce C or C++ as it is, with C-Vise, rather than its IR')
    .addOption(new Option('--markdown', 'print a comment for the issue, with the ranking').conflicts('json'));
  return addIsolateOptions(command)
    .option('--baseline', "use the tools from before your edit to the compiler's source")
    .option('-o, --output <file>', 'also save what is printed')
    .option('--report <file>', 'also save a report that holds the reduction')
    .action(async (file: string, sources: string[], options: ReduceOptions) => {
      const request = await requestFor(file, options, flags, sources);
      const { reportIn } = await import('../../../input/case/from-report');
      const given = await reportIn(request.source);
      // A report may be saved over itself, as it only gains the reduction.
      checkOutput(options.report, inputsOf(options, given ? undefined : file, ...sources));
      const reduction = await call('reduce', { ...request, keepSource: options.keepSource }, options);
      const withReduction = async () => ({ ...(given ?? (await call('isolate', request, options))), reduction });
      // After a cancel, nothing more is started.
      const wantsReport = (options.markdown || options.report) && (given || !reduction.cancelled);
      const report = wantsReport ? await withReduction() : undefined;
      const plain = options.json ? toJson(reduction) : reduction.text;
      const text = options.markdown && report ? await call('exportReport', { report, format: 'markdown' }) : plain;
      printDocument(text);
      if (!options.quiet) printError(`Reduced from ${reduction.linesBefore} to ${reduction.linesAfter} lines.`);
      reduction.notes.forEach(printError);
      if (options.output) await writeOutput(options.output, text);
      if (options.report && report) await writeOutput(options.report, toJson(report));
    });
}
