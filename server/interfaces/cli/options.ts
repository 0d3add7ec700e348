// The options that several commands share, and the request that they make.
import { Option, type Command } from 'commander';
import pick from 'lodash-es/pick';
import type { IsolateRequest } from '../../base/protocol/operations';
import { compilerNames } from '../../base/protocol/report';
import { judgeNames, rankerNames } from '../../base/protocol/requests';
import type { OutputOptions } from './host';
import * as values from './values';

/** The options that have the same name and type as their field of the request. */
const sameNames = ['toolchain', 'baseline', 'compiler', 'ranker', 'budget', 'seed', 'jobs'] as const;
const sameJudgingNames = ['reference', 'aliveTv', 'judge', 'anyway'] as const;
type SameName = (typeof sameNames | typeof sameJudgingNames)[number];

export interface IsolateOptions extends OutputOptions, Pick<IsolateRequest, SameName> {
  expectStdout?: string;
  test?: string;
  aliveArg?: string[];
  runner?: string[];
  programArg?: string[];
  stdin?: string;
  timeout?: number;
  output?: string;
}

/** The options of every command that runs a reproducer. */
export function addIsolateOptions(command: Command): Command {
  command
    .option('--toolchain <id>', 'the toolchain to use, from "faultline toolchains"')
    .addOption(new Option('--compiler <name>', 'the compiler to run').choices(compilerNames))
    .option('--reference <flags>', 'flags with which the program is correct, as in --reference=-O0', values.words)
    .option('--expect-stdout <file>', "the program's correct output", values.path)
    .option('--test <script>', 'a script that exits 0 while the failure is there', values.path)
    .addOption(
      new Option('--judge <name>', 'what judges IR; auto asks Alive2 after the built-in one').choices(judgeNames),
    )
    .option('--alive-arg <arg>', 'an argument for alive-tv (repeats)', values.repeated)
    .option('--alive-tv <path>', 'where alive-tv is', values.program)
    .option('--runner <command>', 'a prefix for running the program, such as qemu-aarch64', values.words)
    .option('--program-arg <arg>', 'an argument for the program (repeats)', values.repeated)
    .option('--stdin <file>', "the program's standard input", values.path)
    .option('--anyway', 'go on where the reproducer itself seems to be at fault')
    .addOption(new Option('--ranker <name>', "how to rank; compscan is the paper's").choices(rankerNames))
    .option('--budget <trials>', 'trials to spend on evidence', values.decimal)
    .option('--seed <number>', 'the seed of all random choices', values.decimal)
    .option('--timeout <seconds>', 'the limit for one run of the compiler or the program', values.decimal)
    .option('-y, --yes', 'run the test script or the runner that a report names, without asking');
  return addRunOptions(command);
}

export function addRunOptions(command: Command): Command {
  return command
    .option('-j, --jobs <n>', 'processes to run at once (default: one for each core)', values.decimal)
    .option('--json', 'print the result as JSON')
    .option('-q, --quiet', 'show no progress')
    .option('--verbose', 'show the log');
}

export function toRequest(options: IsolateOptions, flags: string[]): Omit<IsolateRequest, 'source'> {
  const [runner, ...runnerArgs] = options.runner ?? [];
  return {
    ...pick(options, ...sameNames, ...sameJudgingNames),
    args: flags.length > 0 ? flags : undefined,
    expectStdoutFile: options.expectStdout,
    testScript: options.test,
    aliveArgs: options.aliveArg,
    runner: runner ? [values.program(runner), ...runnerArgs] : undefined,
    programArgs: options.programArg,
    stdinFile: options.stdin,
    timeoutSeconds: options.timeout,
  };
}
