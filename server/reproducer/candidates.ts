import { FaultlineError } from '../protocol/errors';
import type { CompilerName } from '../protocol/report';
import { joinWords } from '../protocol/shell-words';
import { recogniseTool, type FoundCommand } from './commands';
import type { Findings, FoundSource } from './findings';
import { screenFlags } from './flags';
import { compilersFor, languageUnder } from './language';
import { limits } from './limits';
import { anchorPaths } from './paths';
import type { Reproducer } from './types';

/** What the user chose, and where the input lies. */
export interface Choices {
  name: string;
  directory?: string;
  compiler?: CompilerName;
  args?: string[];
}

type Draft = Pick<Reproducer, 'compiler' | 'args' | 'origin' | 'notes' | 'language'>;

/** Pairs each source with the commands that could be meant for it, likeliest first. */
export function pairCandidates(findings: Findings, choices: Choices): Reproducer[] {
  // The user may paste a whole command: `-- opt -passes=gvn a.ll`.
  const tool = recogniseTool(choices.args?.[0] ?? '');
  const ownWords = tool ? [...tool.words, ...choices.args!.slice(1)] : (choices.args ?? []);
  const compiler = choices.compiler ?? tool?.compiler;
  const problems = new Set<string>();
  const commanded: Reproducer[] = [];
  const guessed: Reproducer[] = [];

  for (const source of readableBy(compiler, findings.sources, choices.name)) {
    const commands = commandsFor(source, findings).filter((command) => !compiler || command.compiler === compiler);
    const fitting = commands.filter((command) => compilersFor(source.language).includes(command.compiler));
    const add = (list: Reproducer[], draft: Draft) =>
      list.push({
        ...draft,
        name: choices.name,
        content: source.content,
        path: source.path,
        origin: [source.origin, draft.origin].filter(Boolean).join(' with ') || 'the file',
        directory: choices.directory,
        baseCommit: findings.baseCommit,
      });
    const fallback = compiler ?? fitting[0]?.compiler ?? compilersFor(source.language)[0]!;

    if (ownWords.length > 0) {
      add(
        commanded,
        userDraft(source, compiler ?? impliedCompiler(ownWords, source) ?? fallback, ownWords, tool ?? fitting[0]),
      );
    } else {
      // clang's part of `clang -emit-llvm | opt` only prepares the input, and would be tried in vain.
      const feeding = commands.find((command) => command.fedBy && !fitting.includes(command));
      if (feeding) problems.add(needsEarlierOutput(feeding));
      for (const command of fitting.filter(({ origin }) => origin !== feeding?.origin)) {
        try {
          add(commanded, foundDraft(source, command, choices.directory));
        } catch (error) {
          if (!(error instanceof FaultlineError)) throw error;
          problems.add(`${command.origin || 'The command'}: ${error.message}`);
        }
      }
      if (fitting.length === 0 && !feeding)
        add(guessed, { compiler: fallback, language: source.language, origin: '', notes: [] });
    }
    if (commanded.length + guessed.length > limits.candidates) break;
  }
  return finish([...commanded, ...guessed], [...problems]);
}

function finish(all: Reproducer[], problems: string[]): Reproducer[] {
  if (all.length === 0) throw new FaultlineError('bad-input', `Cannot use ${problems[0]}`, 'edit-command');
  const distinct: Reproducer[] = [];
  const command = ({ compiler, language, args }: Reproducer) => JSON.stringify([compiler, language, args]);
  for (const candidate of all.slice(0, limits.candidates)) {
    const repeats = (other: Reproducer) =>
      other.content.equals(candidate.content) && command(other) === command(candidate);
    if (!distinct.some(repeats)) distinct.push(candidate);
  }
  const notes = problems.slice(0, 5).map((problem) => `Skipped ${problem}`);
  if (all.length > limits.candidates)
    notes.push(`Only the first ${limits.candidates} candidates of the input were tried.`);
  return distinct.map((candidate) => ({ ...candidate, notes: [...candidate.notes, ...notes] }));
}

function readableBy(compiler: CompilerName | undefined, sources: FoundSource[], name: string): FoundSource[] {
  const readable = sources.filter(({ language }) => !compiler || compilersFor(language).includes(compiler));
  if (readable.length > 0) return readable;
  const able = compilersFor(sources[0]!.language);
  const kind = able.includes('opt') ? 'LLVM IR' : 'C or C++';
  throw new FaultlineError(
    'bad-input',
    `${name} holds ${kind}, which ${compiler} cannot read. Use ${able.join(' or ')}.`,
    'edit-command',
  );
}

/** A command that names one of the sources is not tried on the others. */
function commandsFor(source: FoundSource, { sources, commands }: Findings): FoundCommand[] {
  const names = (command: FoundCommand, { name }: FoundSource) => name !== undefined && command.inputs.includes(name);
  // clang reads IR too, but `clang a.c` is not meant for it.
  const isForC = (command: FoundCommand) =>
    command.compiler === 'clang' && !command.inputs.some((name) => /\.(ll|bc)$/i.test(name));
  const isIr = compilersFor(source.language).includes('opt');
  const shared = commands.filter(
    (command) =>
      names(command, source) || !(sources.some((other) => names(command, other)) || (isIr && isForC(command))),
  );
  const own = source.commands.filter(
    (command) => !(isIr && isForC(command) && command.inputs.some((name) => name !== '%s')),
  );
  return [...own, ...shared].slice(0, limits.commands);
}

function impliedCompiler(words: string[], { language }: FoundSource): CompilerName | undefined {
  if (words.some((word) => word === '-cc1' || word === '-mllvm')) return 'clang';
  return compilersFor(language).includes('opt') && words.some((word) => /^--?(p|passes)(=|$)/.test(word))
    ? 'opt'
    : undefined;
}

function userDraft(source: FoundSource, compiler: CompilerName, words: string[], tool?: { cxxDriver: boolean }): Draft {
  const args = anchorPaths(screenFlags(compiler, words, { trusted: true }).args, process.cwd(), () => true);
  return {
    compiler,
    language: languageUnder(source.language, words, tool?.cxxDriver ?? false),
    args: args.length > 0 ? args : undefined,
    origin: 'your flags',
    notes: [],
  };
}

function foundDraft(source: FoundSource, command: FoundCommand, directory: string | undefined): Draft {
  const { compiler, words, fedBy, problem } = command;
  if (problem) throw new FaultlineError('bad-input', `${problem}\nCorrect it, or give the compiler flags yourself.`);
  const { args: safe, dropped } = screenFlags(compiler, words, { trusted: false });
  const args = anchorPaths(safe, directory, (option) => !dropped.push(option));
  const notes =
    dropped.length > 0 ? [`Left out flags that only print, or belong to another machine: ${dropped.join(' ')}`] : [];
  if (fedBy)
    notes.push(`${compiler} was run on the source itself, without the ${fedBy} that comes before it in the pipe.`);
  return {
    compiler,
    language: languageUnder(source.language, words, command.cxxDriver),
    args: args.length > 0 ? args : undefined,
    origin: fedBy ? `${command.origin} (${compiler} alone, without the ${fedBy} that feeds it)` : command.origin,
    notes,
  };
}

function needsEarlierOutput({ origin, compiler, fedBy, words }: FoundCommand): string {
  const flags = joinWords(words.filter((word) => word.startsWith('-') && word !== '-'));
  return `${origin}: it pipes ${fedBy} into ${compiler}, and Faultline isolates one compiler at a time. Save what ${fedBy} prints as a .ll file, and isolate that with --compiler ${compiler} -- ${flags}`;
}
