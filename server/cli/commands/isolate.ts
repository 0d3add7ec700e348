import type { Command } from 'commander';
import { requestFor, writeOutput } from '../files';
import { withHost } from '../host';
import { addIsolateOptions, type IsolateOptions } from '../options';
import { print, printDocument, toJson } from '../terminal';
import { reportText } from '../text/report';

export function addIsolate(program: Command, flags: string[]): Command {
  const command = program
    .command('isolate')
    .description('find the passes and the compiler lines behind a failure')
    .usage('<file> [options] [-- compiler flags]')
    .argument('<file>', 'IR, C, C++, an issue, a crash script or a log; - for standard input');
  return addIsolateOptions(command)
    .option('-o, --output <file>', 'also save the report as JSON')
    .action(async (file: string, options: IsolateOptions) => {
      const request = await requestFor(file, options, flags);
      const { isolate } = await import('../../isolate');
      const report = await withHost(options, (host) => isolate(request, host));
      if (options.json) printDocument(toJson(report));
      else print(reportText(report));
      if (options.output) await writeOutput(options.output, toJson(report));
    });
}
