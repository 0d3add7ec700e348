// The `export` command.
import { Option, type Command } from 'commander';
import { parseReport } from '../../../base/protocol/report';
import { exportFormats, type ExportFormat } from '../../../base/protocol/requests';
import { checkOutput, readText, writeOutput } from '../files';
import { call } from '../host';
import { printDocument } from '../terminal';

const reportBytes = 256 << 20;

export function addExport(program: Command): Command {
  return program
    .command('export')
    .description('turn a saved report into a Markdown comment, SARIF, or hints for repair tools')
    .argument('<report>', 'from "isolate --output"; - for standard input')
    .addOption(new Option('--format <name>', 'what to make').choices(exportFormats).default('markdown'))
    .option('-o, --output <file>', 'write here instead of to standard output')
    .action(async (file: string, { format, output }: { format: ExportFormat; output?: string }) => {
      checkOutput(output, [file]);
      const text = await call('exportReport', { report: parseReport(await readText(file, reportBytes)), format });
      if (output) await writeOutput(output, text);
      else printDocument(text);
    });
}
