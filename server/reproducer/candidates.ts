import { FaultlineError } from '../protocol/errors';
import type { CompilerName } from '../protocol/report';
import { recogniseTool, type FoundCommand } from './commands';
import { foundDraft, needsEarlierOutput, userDraft, type Draft } from './drafts';
import type { Findings, FoundSource } from './findings';
import { compilersFor, isIr } from './language';
import { limits } from './limits';
import type { Reproducer } from './types';

/** What the user chose, and where the input lies. */
export interface Choices {
  name: string;
  directory?: string;
  compiler?: CompilerName;
  args?: string[];
}

/** Pairs each source with the commands that could be meant for it, likeliest first. */
export function pairCandidates(findings: Findings, choices: Choices): Reproducer[] {
  // The user may paste a whole command: `-- opt -passes=gvn a.ll`.
  const tool = recogniseTool(choices.args?.[0] ?? '');
  const ownWords = tool ? [...tool.words, ...choices.args!.slice(1)] : (choices.args ?? []);
  const compiler = choices.compiler ?? tool?.compiler;
  const problems = new Set<string>();
  const candidates: Reproducer[] = [];

  for (const source of readableBy(compiler, findings.sources, choices.name)) {
    const commands = commandsFor(source, findings).filter((command) => !compiler || command.compiler === compiler);
    const fitting = commands.find((command) => canRead(command.compiler, source));
    const drafts =
      ownWords.length > 0
        ? [userDraft(source, ownWords, compiler, tool ?? fitting)]
        : draftsOf(source, commands, { ...choices, compiler }, problems);
    const { name, directory } = choices;
    const shared = { name, directory, content: source.content, path: source.path, baseCommit: findings.baseCommit };
    for (const draft of drafts) {
      const origin = [source.origin, draft.origin].filter(Boolean).join(' with ') || 'the file';
      candidates.push({ ...shared, ...draft, origin });
    }
    if (candidates.length > limits.candidates) break;
  }
  return finish(candidates, [...problems]);
}

/** A command that cannot be used adds to `problems`. */
function draftsOf(source: FoundSource, commands: FoundCommand[], choices: Choices, problems: Set<string>): Draft[] {
  const fitting = commands.filter((command) => canRead(command.compiler, source));
  // clang's part of `clang -emit-llvm | opt` only prepares the input, and would be tried in vain.
  const fed = commands.find((command) => command.fedBy && !fitting.includes(command));
  if (fed) problems.add(`${fed.origin}: ${needsEarlierOutput(fed)}`);
  if (fitting.length === 0 && !fed) {
    const compiler = choices.compiler ?? compilersFor(source.language)[0]!;
    return [{ compiler, language: source.language, origin: '', notes: [] }];
  }
  return fitting
    .filter(({ origin }) => origin !== fed?.origin)
    .flatMap((command) => {
      try {
        return [foundDraft(source, command, choices.directory)];
      } catch (error) {
        if (!(error instanceof FaultlineError)) throw error;
        problems.add(`${command.origin || 'the command'}: ${error.message}`);
        return [];
      }
    });
}

function finish(all: Reproducer[], problems: string[]): Reproducer[] {
  if (all.length === 0) throw new FaultlineError('bad-input', `Cannot use ${problems[0]}`, 'edit-command');
  const notes = problems.slice(0, 5).map((problem) => `Skipped ${problem}`);
  if (all.length > limits.candidates) notes.push(`Only the first ${limits.candidates} candidates were tried.`);

  const seen = new Map<string, Buffer[]>();
  const isNew = ({ compiler, language, args, content }: Reproducer) => {
    const command = JSON.stringify([compiler, language, args]);
    const contents = seen.get(command) ?? [];
    seen.set(command, [...contents, content]);
    return !contents.some((other) => other.equals(content));
  };
  return all
    .slice(0, limits.candidates)
    .filter(isNew)
    .sort((a, b) => Number(!a.args) - Number(!b.args))
    .map((candidate) => ({ ...candidate, notes: [...candidate.notes, ...notes] }));
}

function canRead(compiler: CompilerName, source: FoundSource): boolean {
  return compilersFor(source.language).includes(compiler);
}

function readableBy(compiler: CompilerName | undefined, sources: FoundSource[], name: string): FoundSource[] {
  const readable = sources.filter((source) => !compiler || canRead(compiler, source));
  if (readable.length > 0) return readable;
  const { language } = sources[0]!;
  throw new FaultlineError(
    'bad-input',
    `${name} holds ${isIr(language) ? 'LLVM IR' : 'C or C++'}, which ${compiler} cannot read. Use ${compilersFor(language).join(' or ')}.`,
    'edit-command',
  );
}

/** A command that names one of the sources is not tried on the others. */
function commandsFor(source: FoundSource, { sources, commands }: Findings): FoundCommand[] {
  const names = ({ inputs }: FoundCommand, { name }: FoundSource) => name !== undefined && inputs.includes(name);
  const shared = commands.filter(
    (command) => names(command, source) || !sources.some((other) => names(command, other)),
  );
  // clang reads IR too, but `clang a.c` at most says how the IR was made.
  const isForC = ({ compiler, inputs }: FoundCommand) =>
    compiler === 'clang' && !inputs.some((name) => /^%s$|\.(ll|bc)$/i.test(name));
  return [...source.commands, ...shared]
    .filter((command) => !(isIr(source.language) && isForC(command)))
    .slice(0, limits.commands);
}
