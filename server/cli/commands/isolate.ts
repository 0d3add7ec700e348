import type { Command } from 'commander';
import { requestFor, writeOutput } from '../files';
import { call } from '../host';
import { addIsolateOptions, type IsolateOptions } from '../options';
import { print, printDocument, toJson } from '../terminal';
import { reportText } from '../text/report';

export function addIsolate(program: Command, flags: string[]): Command {
  const command = program
    .command('isolate')
    .description('find the passes and the compiler lines behind a failure')
    .usage('<file> [sources...] [options] [-- compiler flags]')
    .argument('<file>', 'IR, C, C++, an issue, a crash script, a log or a report; - for standard input')
    .argument('[sources...]', 'further sources of the same program');
  return addIsolateOptions(command)
    .option('--baseline', "use the tools from before your edit to the compiler's source")
    .option('-o, --output <file>', 'also save the report as JSON')
    .action(async (file: string, sources: string[], options: IsolateOptions) => {
      const request = await requestFor(file, options, flags, sources);
      const report = await call('isolate', request, options);
      if (options.json) printDocument(toJson(report));
      else print(reportText(report));
      if (options.output) await writeOutput(options.output, toJson(report));
    });
}
