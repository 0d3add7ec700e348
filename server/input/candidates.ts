// Pairs the sources in an input with the commands that may be meant for them.
import uniqBy from 'lodash-es/uniqBy';
import { diagnostic, type Diagnostic } from '../base/diagnostics';
import { errorOf, FaultlineError } from '../base/diagnostics/errors';
import type { CompilerName } from '../base/protocol/report';
import { baseName, recogniseTool } from '../base/protocol/tool-names';
import { joinThroughFiles } from './chains';
import { readClaim } from './claims';
import type { FoundCommand } from './commands';
import { asOtherSource, foundDraft, foundFlags, userDraft, type Draft } from './drafts';
import type { Findings, FoundSource } from './findings';
import { compilersFor, describeLanguage, isC } from './language';
import { Mentions } from './leads';
import { limits } from './limits';
import { driverOf, headersOf, nameSources, sourcesOfOneProgram } from './linking';
import { isLinked, plansFor } from './plans';
import type { Reproducer } from './types';

/** What the user chose, and where the input lies. */
export interface Choices {
  name: string;
  directory?: string;
  compiler?: CompilerName;
  args?: string[];
}

interface Pairing extends Choices {
  findings: Findings;
  mentions: Mentions;
  /** Why commands and sources cannot be used. */
  problems: Diagnostic[];
}

/** Pairs each source with the commands that could be meant for it, likeliest first. */
export function pairCandidates(findings: Findings, choices: Choices): Reproducer[] {
  const { name, directory, args = [] } = choices;
  const { sources, commands, prose, baseCommit } = findings;
  nameSources(findings);
  for (const list of new Set([commands, ...sources.map((source) => source.commands)])) joinThroughFiles(list, sources);
  const compiler = choices.compiler ?? recogniseTool(args[0] ?? '')?.compiler;
  const mentions = new Mentions(prose);
  const pairing = { ...choices, compiler, findings, mentions, problems: [...findings.problems] };
  const claim = findings.claim ?? readClaim(prose);
  const candidates: Reproducer[] = [];

  // A source as it was written is worth more than one that was rebuilt.
  const drivers = new Map(sources.map((source) => [source, driverOf(source, sources)]));
  const readable = readableBy(compiler, sources, name)
    .filter((source) => compiler === 'gcc' || compiler === 'clang' || ![...drivers.values()].includes(source))
    .sort((a, b) => Number(!!a.note) - Number(!!b.note));
  for (const source of readable) {
    const { content, path, place, note } = source;
    const driver = drivers.get(source);
    for (const found of args.length > 0 ? ownDrafts(source, args, pairing) : foundDrafts(source, pairing)) {
      const draft =
        driver && !found.otherSources
          ? withOthers(found, [{ ...driver, name: driver.name ?? `driver.${driver.language}` }])
          : found;
      const others = draft.otherSources ?? [];
      const headers = headersOf([content, ...others.map((other) => other.content)], findings);
      const origin = [source.origin, draft.origin].filter(Boolean).join(' with ') || 'the file';
      const notes = note ? [note, ...draft.notes] : draft.notes;
      const fileName = others.length > 0 ? source.name : undefined;
      const shared = { name, directory, content, path, place, baseCommit, claim, caveat: note };
      candidates.push({ ...shared, ...draft, fileName, headers, origin, notes });
    }
    if (candidates.length > limits.candidates) break;
  }
  const problems = uniqBy(pairing.problems, (problem) => JSON.stringify(problem));
  return finish(candidates, problems);
}

function ownDrafts(source: FoundSource, args: string[], { findings, compiler, mentions }: Pairing): Draft[] {
  // The user may paste a whole command: `-- opt -passes=gvn a.ll`.
  const tool = recogniseTool(args[0]!);
  const plan = plansFor(source, findings).find(({ chain }) => !compiler || chain[0]!.compiler === compiler);
  const replaced = tool ?? plan?.chain[0] ?? { compiler: mentions.compilersFor(source)[0]!, cxxDriver: false };
  const draft = userDraft(source, tool ? [...tool.words, ...args.slice(1)] : args, compiler, replaced);
  const named = findings.sources.filter(({ name, language }) => isC(language) && args.map(baseName).includes(name!));
  if (named.length > 1) return named[0] === source ? [withOthers(draft, named.slice(1))] : [];
  if (!plan && isLinked(source, findings)) return [];
  return [withOthers(draft, plan?.others.map((unit) => unit.source) ?? [])];
}

function withOthers(draft: Draft, others: FoundSource[]): Draft {
  return others.length > 0 ? { ...draft, otherSources: others.map((other) => asOtherSource(other)) } : draft;
}

function foundDrafts(source: FoundSource, pairing: Pairing): Draft[] {
  const { findings, mentions, directory, problems } = pairing;
  const plans = plansFor(source, findings).filter(
    ({ chain }) => !pairing.compiler || chain[0]!.compiler === pairing.compiler,
  );
  const found = plans.flatMap(({ chain, others }) =>
    unlessRefused(chain.at(-1)!.origin, problems, () => foundDraft(source, chain, others, directory)),
  );
  if (plans.length > 0 ? found.length === 0 : isLinked(source, findings)) return [];

  const chosen = found[0]?.compiler ?? pairing.compiler;
  const compilers = chosen ? [chosen] : mentions.compilersFor(source);
  const bare = compilers.map((compiler): Draft => ({ compiler, language: source.language, origin: '', notes: [] }));
  const guesses = [...proseDrafts(source, compilers, pairing), ...(plans.length > 0 ? [] : bare)];
  const [first, ...rest] = plans[0]
    ? [source, ...plans[0].others.map((unit) => unit.source)]
    : sourcesOfOneProgram(findings.sources);
  const drafts = [...found, ...guesses.map((draft) => withOthers(draft, first === source ? rest : []))];
  return drafts.map((draft) => withLeads(draft, source, pairing));
}

/** A level suits any of the `likely` compilers. A flag that names passes says for itself whose it is. */
function proseDrafts(source: FoundSource, likely: CompilerName[], pairing: Pairing): Draft[] {
  const { mentions, directory, problems } = pairing;
  const namesPasses = ({ words }: FoundCommand) => words.some((word) => /^--?(p|passes|run-pass)\b/.test(word));
  const others = pairing.compiler ? [] : compilersFor(source.language).filter((each) => !likely.includes(each));
  return [
    ...likely.flatMap((compiler) => mentions.commandsOf(compiler).whole),
    ...others.flatMap((compiler) => mentions.commandsOf(compiler).whole.filter(namesPasses)),
  ].flatMap((command) => unlessRefused(command.origin, problems, () => foundDraft(source, [command], [], directory)));
}

function withLeads(
  draft: Draft,
  { content, language }: FoundSource,
  { mentions, directory, findings }: Pairing,
): Draft {
  if (findings.prose.length === 0) return draft;
  const triple =
    language === 'bc' || content.includes('target triple') || draft.compiler === 'gcc' ? undefined : mentions.triple;
  if (draft.args) return triple ? { ...draft, leads: { words: [], flags: [], triple } } : draft;
  const flags = mentions
    .commandsOf(draft.compiler)
    .partial.flatMap((command) => unlessRefused('', [], () => foundFlags(command, directory, [])))
    .filter((args) => args.length > 0);

  return { ...draft, leads: { words: draft.compiler === 'opt' ? mentions.words : [], flags, triple } };
}

function unlessRefused<T>(origin: string, problems: Diagnostic[], read: () => T): T[] {
  try {
    return [read()];
  } catch (error) {
    if (!(error instanceof FaultlineError)) throw error;
    problems.push(diagnostic('command-refused', { origin, cause: error.diagnostic }));
    return [];
  }
}

function finish(all: Reproducer[], problems: Diagnostic[]): Reproducer[] {
  if (all.length === 0) throw errorOf('no-usable-command', { cause: problems.at(-1) }).offering('edit-command');
  const notes = problems.slice(0, 5).map((cause) => diagnostic('input-part-skipped', { cause }));
  if (all.length > limits.candidates) notes.push(diagnostic('candidates-cut-off', { limit: limits.candidates }));

  const seen = new Map<string, Buffer[]>();
  const isNew = ({ compiler, language, args, content, laterStages, otherSources }: Reproducer) => {
    const others = otherSources?.map(({ name, args }) => [name, args]);
    const command = JSON.stringify([compiler, language, args, laterStages, others]);
    const contents = seen.get(command) ?? [];
    seen.set(command, [...contents, content]);
    return !contents.some((other) => other.equals(content));
  };
  const doubt = ({ args, flagsFrom }: Reproducer) => (!args ? 2 : flagsFrom === 'prose' ? 1 : 0);
  return all
    .slice(0, limits.candidates)
    .sort((a, b) => doubt(a) - doubt(b))
    .filter(isNew)
    .map((candidate) => ({ ...candidate, notes: [...candidate.notes, ...notes] }));
}

function readableBy(compiler: CompilerName | undefined, sources: FoundSource[], name: string): FoundSource[] {
  const readable = sources.filter(({ language }) => !compiler || compilersFor(language).includes(compiler));
  if (readable.length > 0) return readable;
  const { language } = sources[0]!;
  const data = { name, language: describeLanguage(language), compiler: compiler!, readers: compilersFor(language) };
  throw errorOf('source-not-for-compiler', data).offering('edit-command');
}
