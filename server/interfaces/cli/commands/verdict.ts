// The `verdict` and `since` commands.
import { realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { Cancelled, messageOf } from '../../../base/diagnostics/errors';
import { findProgram } from '../../../base/process/find-program';
import type { VerdictCommands } from '../../../base/protocol/operations';
import { historyText } from '../../../base/text/history-sections';
import { section } from '../../../base/text/phrases';
import { requestFor } from '../files';
import { call } from '../host';
import { addIsolateOptions, type IsolateOptions } from '../options';
import { print, printDocument, printError, printResult, toJson } from '../terminal';
import * as values from '../values';

interface VerdictOptions extends IsolateOptions {
  interesting?: boolean;
  tools?: string;
  commands?: boolean;
  good?: string;
}

/** `git bisect run` skips a commit on this status, and takes every other one from 1 to 127 for a failure. */
const cannotTell = 125;

const outcomes = { fail: 'Fails', pass: 'Passes', other: 'Cannot tell' };

export function addVerdict(program: Command, flags: string[]): Command {
  const command = program
    .command('verdict')
    .description('exit 0 if the case passes, 1 if it fails and 125 if that cannot be told, as git bisect run wants')
    .argument('<file>', 'a report, or a reproducer')
    .argument('[candidate]', "a file to judge in place of the report's source")
    .option('--interesting', 'exit 0 only if it fails, as C-Vise and llvm-reduce want')
    .option('--tools <folder>', 'judge the compilers in this folder, such as build/bin', values.path)
    .option('--baseline', "use the tools from before your edit to the compiler's source")
    .option('--commands', 'print the commands for git bisect and for a reducer, and judge nothing')
    .option('--good <commit>', 'for --commands: a commit without the bug')
    .exitOverride((error) => {
      process.exit(error.exitCode === 0 ? 0 : cannotTell);
    });
  return addIsolateOptions(command).action(
    async (file: string, candidate: string | undefined, options: VerdictOptions) => {
      if (options.commands) return printCommands(file, options, flags);
      const { outcome, summary } = await requestFor(file, options, flags)
        .then((request) => call('verdict', { ...request, candidate, tools: options.tools }, options))
        .catch((error: unknown) => {
          if (error instanceof Cancelled) throw error;
          return { outcome: 'other' as const, summary: messageOf(error) };
        });
      printResult({ outcome, summary }, options, () => `${outcomes[outcome]}: ${summary}`);
      process.exitCode = outcome === 'other' ? cannotTell : Number((outcome === 'fail') !== !!options.interesting);
    },
  );
}

async function printCommands(file: string, options: VerdictOptions, flags: string[]): Promise<void> {
  const request = await requestFor(file, options, flags);
  const kept = [...(options.yes ? ['--yes'] : []), ...(options.sandbox ? [] : ['--no-sandbox'])];
  const verdict = [...ownCommand(), 'verdict', resolve(file), '--quiet', ...kept];
  const commands = await call('verdictCommands', { ...request, verdict, good: options.good }, options);
  if (options.json) return printDocument(toJson(commands));
  print(commandsText(commands));
  commands.notes.forEach(printError);
}

/** With a full path, as llvm-reduce does not search PATH. */
function ownCommand(): string[] {
  const [installed, script] = [findProgram('faultline'), realpathSync(process.argv[1]!)];
  return installed && realpathSync(installed) === script ? [installed] : [process.execPath, script];
}

function commandsText({ bisectStart, bisectRuns, reduce }: VerdictCommands): string {
  return [
    ...section('To find the commit, in your checkout', [bisectStart]),
    ...bisectRuns.flatMap(({ tools, command }, index) => section(`${index ? 'Or' : 'Then'} with ${tools}`, [command])),
    ...section('To reduce the input', [reduce]),
  ].join('\n\n');
}

export function addSince(program: Command, flags: string[]): Command {
  const command = program
    .command('since')
    .description('list the recent commits to the suspect functions, and the installed compilers that fail')
    .argument('<file>', 'a report, or a reproducer to isolate first');
  return addIsolateOptions(command).action(async (file: string, options: IsolateOptions) => {
    const request = await requestFor(file, options, flags);
    const given = await (await import('../../../input/case/from-report')).reportIn(request.source);
    const source = given ? request.source : { report: await call('isolate', request, options), own: true };
    const history = await call('since', { ...request, source }, options);
    if (options.json) return printDocument(toJson(history));
    print(historyText(history, 'terminal'));
    if (!options.quiet)
      printError('\n"faultline verdict REPORT --commands" prints how to find the commit with git bisect.');
  });
}
