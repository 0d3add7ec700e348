// The `project` command.
import type { Command } from 'commander';
import { checkOutput } from '../files';
import { call } from '../host';
import { addIsolateOptions, toRequest } from '../options';
import type { ReportOptions } from './isolate';
import { addReportOptions, checkFolder, printReport } from './isolate';

/** The check is the only judge of a project. */
const otherJudges = {
  test: '--test',
  expectStdout: '--expect-stdout',
  runner: '--runner',
  programArg: '--program-arg',
  stdin: '--stdin',
};

export function addProject(program: Command, flags: string[]): Command {
  const command = program
    .command('project')
    .description('find the file, function and pass that make the tests of a project fail')
    .argument('<dir>', "the project's folder, which is copied and never changed")
    .requiredOption('--build <command>', 'the shell command that builds it, with optimisation')
    .requiredOption('--check <command>', 'the shell command that exits 0 when the program is right');
  addReportOptions(addIsolateOptions(command));
  for (const option of command.options) option.hideHelp(Object.values(otherJudges).includes(option.long!));
  return command.action(async (directory: string, options: ReportOptions & { build: string; check: string }) => {
    const [, unused] = Object.entries(otherJudges).find(([key]) => key in options) ?? [];
    if (unused) command.error(`${unused} does not apply to a project. Put that into --check.`);
    checkOutput(options.output, []);
    if (options.save !== undefined) checkFolder(options.save, []);
    const request = { ...toRequest(options, flags), directory, build: options.build, check: options.check };
    await printReport(options, (hooks) => call('project', request, hooks));
  });
}
