// Works out a candidate's compiler and flags from its commands.
import { diagnostic } from '../base/diagnostics';
import { errorOf } from '../base/diagnostics/errors';
import type { CompilerName } from '../base/protocol/report';
import { recogniseTool, type Tool } from '../base/protocol/tool-names';
import { joinWords } from '../base/text/shell-words';
import type { FoundCommand } from './commands';
import type { FoundSource } from './findings';
import { screenFlags } from './flags';
import { isIr, languageUnder } from './language';
import { limits } from './limits';
import type { Unit } from './linking';
import { anchorPaths } from './paths';
import type { LaterStage, OtherSource, Reproducer } from './types';

/** The part of a candidate that its commands decide. */
export type Draft = Pick<
  Reproducer,
  'compiler' | 'args' | 'origin' | 'notes' | 'language' | 'laterStages' | 'otherSources' | 'flagsFrom' | 'leads'
>;

/** With no compiler chosen, the flags may imply one, or else the command that they replace does. */
export function userDraft(
  source: FoundSource,
  allWords: string[],
  chosen: CompilerName | undefined,
  replaced: Pick<Tool, 'compiler' | 'cxxDriver'>,
): Draft {
  const [words = [], ...piped] = splitAtPipes(allWords);
  const compiler = chosen ?? impliedCompiler(words, source) ?? replaced.compiler;
  const args = ownFlags(compiler, words);
  const laterStages = piped.flatMap(([program = '', ...flags]): LaterStage[] => {
    const tool = recogniseTool(program);
    return tool ? [{ compiler: tool.compiler, args: ownFlags(tool.compiler, flags) }] : [];
  });
  return {
    compiler,
    language: languageUnder(source.language, words, replaced.cxxDriver),
    args: args.length > 0 || laterStages.length > 0 ? args : undefined,
    ...(laterStages.length > 0 && { laterStages }),
    origin: 'your flags',
    flagsFrom: 'user',
    notes: [],
  };
}

function splitAtPipes(words: string[]): string[][] {
  const commands: string[][] = [[]];
  for (const word of words) {
    if (word === '|') commands.push([]);
    else commands.at(-1)!.push(word);
  }
  return commands;
}

function ownFlags(compiler: CompilerName, words: string[]): string[] {
  return anchorPaths(screenFlags(compiler, words, { trusted: true }).args, process.cwd(), () => true);
}

function impliedCompiler(words: string[], { language }: FoundSource): CompilerName | undefined {
  if (words.some((word) => word === '-cc1' || word === '-mllvm')) return 'clang';
  return isIr(language) && words.some((word) => /^--?(p|passes)(=|$)/.test(word)) ? 'opt' : undefined;
}

/** A source under a chain of commands, along with the other units of its program. Throws when one cannot be used. */
export function foundDraft(
  source: FoundSource,
  chain: FoundCommand[],
  others: Unit[],
  directory: string | undefined,
): Draft {
  if (chain.length > limits.stages) throw errorOf('command-chain-too-long', { limit: limits.stages });
  const dropped: string[] = [];
  const [first, ...later] = chain as [FoundCommand, ...FoundCommand[]];
  const args = foundFlags(first, directory, dropped);
  const laterStages = later.map((command) => ({
    compiler: command.compiler,
    args: foundFlags(command, directory, dropped),
  }));
  const otherSources = others.map(({ source, command }): OtherSource => {
    const own = command === first ? args : foundFlags(command, directory, dropped);
    return { ...asOtherSource(source, command), ...(joinWords(own) !== joinWords(args) && { args: own }) };
  });
  const commands = [...chain, ...others.map(({ command }) => command)];
  const origins = [...new Set(commands.map(({ origin }) => origin))].join(' and ');
  return {
    compiler: first.compiler,
    language: languageUnder(source.language, first.words, first.cxxDriver),
    // In a chain or a program of several commands, one without flags means just that.
    args: args.length > 0 || later.length > 0 || otherSources.some((other) => other.args) ? args : undefined,
    ...(later.length > 0 && { laterStages }),
    ...(others.length > 0 && { otherSources }),
    ...(first.fromProse && { flagsFrom: 'prose' }),
    origin: first.after
      ? `${origins} (${first.compiler} alone, without the ${first.after.compiler} that feeds it)`
      : origins,
    notes: dropped.length > 0 ? [diagnostic('input-flags-dropped', { flags: [...new Set(dropped)] })] : [],
  };
}

export function asOtherSource({ name, language, content }: FoundSource, command?: FoundCommand): OtherSource {
  return { name: name!, language: languageUnder(language, command?.words ?? [], command?.cxxDriver ?? false), content };
}

/** The safe flags of a command. Those that are left out are added to `dropped`. */
export function foundFlags(command: FoundCommand, directory: string | undefined, dropped: string[]): string[] {
  const { compiler, words, fedBy, problem } = command;
  if (problem) throw errorOf('command-unreadable', { cause: problem });
  if (fedBy) {
    const flags = screenFlags(compiler, words, { trusted: true }).args;
    throw errorOf('command-fed-by-program', { fedBy, compiler, command: joinWords([compiler, ...flags]) });
  }
  const screened = screenFlags(compiler, words, { trusted: false });
  dropped.push(...screened.dropped);
  return anchorPaths(screened.args, directory, (option) => {
    dropped.push(option);
    return false;
  });
}
