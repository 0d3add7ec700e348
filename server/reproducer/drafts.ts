import { FaultlineError } from '../protocol/errors';
import type { CompilerName } from '../protocol/report';
import { joinWords } from '../protocol/shell-words';
import { recogniseTool, type FoundCommand } from './commands';
import type { FoundSource } from './findings';
import { screenFlags } from './flags';
import { compilersFor, isIr, languageUnder } from './language';
import { anchorPaths } from './paths';
import type { Reproducer } from './types';

/** The part of a candidate that one command decides. */
export type Draft = Pick<Reproducer, 'compiler' | 'args' | 'origin' | 'notes' | 'language'>;

/** With no compiler chosen, the flags may imply one, or else the command that they replace does. */
export function userDraft(
  source: FoundSource,
  words: string[],
  chosen: CompilerName | undefined,
  replaced: Pick<FoundCommand, 'compiler' | 'cxxDriver'> | undefined,
): Draft {
  const compiler = chosen ?? impliedCompiler(words, source) ?? replaced?.compiler ?? compilersFor(source.language)[0]!;
  const args = anchorPaths(screenFlags(compiler, words, { trusted: true }).args, process.cwd(), () => true);
  return {
    compiler,
    language: languageUnder(source.language, words, replaced?.cxxDriver ?? false),
    args: args.length > 0 ? args : undefined,
    origin: 'your flags',
    notes: [],
  };
}

function impliedCompiler(words: string[], { language }: FoundSource): CompilerName | undefined {
  if (words.some((word) => word === '-cc1' || word === '-mllvm')) return 'clang';
  return isIr(language) && words.some((word) => /^--?(p|passes)(=|$)/.test(word)) ? 'opt' : undefined;
}

/** Throws when the command cannot be used. */
export function foundDraft(source: FoundSource, command: FoundCommand, directory: string | undefined): Draft {
  const { compiler, words, fedBy, problem } = command;
  if (problem) throw new FaultlineError('bad-input', `${problem}\nCorrect it, or give the compiler flags yourself.`);
  // After another compiler the source is still worth a try. After sed or a script it may not even parse.
  if (fedBy && !recogniseTool(fedBy)) throw new FaultlineError('bad-input', needsEarlierOutput(command));

  const { args: safe, dropped } = screenFlags(compiler, words, { trusted: false });
  const args = anchorPaths(safe, directory, (option) => {
    dropped.push(option);
    return false;
  });
  const notes =
    dropped.length > 0 ? [`Left out flags that only print, or suit another machine: ${dropped.join(' ')}`] : [];
  return {
    compiler,
    language: languageUnder(source.language, words, command.cxxDriver),
    args: args.length > 0 ? args : undefined,
    origin: fedBy ? `${command.origin} (${compiler} alone, without the ${fedBy} that feeds it)` : command.origin,
    notes,
  };
}

export function needsEarlierOutput({ compiler, fedBy, words }: FoundCommand): string {
  const flags = screenFlags(compiler, words, { trusted: true }).args;
  return (
    `It pipes ${fedBy} into ${compiler}, and Faultline runs one compiler and nothing else. ` +
    `Save what ${fedBy} prints, and isolate that file with ${joinWords([compiler, ...flags])}`
  );
}
