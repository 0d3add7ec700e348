// Writes the reproducer's section of a Markdown comment.
import type { Language, Report, StoredFile } from '../../base/protocol/report';
import { commandLines, sourceName } from '../../base/text/command-lines';
import { code, fence } from '../../base/text/markdown';
import { joinWords } from '../../base/text/shell-words';
import { isMir } from '../../ir/mir';

/** GitHub refuses a comment of more than 65,536 characters. */
const fileCharacters = 30_000;
const commandCharacters = 6000;

const labels: Partial<Record<Language, string>> = { ll: 'llvm', mir: 'yaml', i: 'c', ii: 'cpp' };
const labelOf = (language: Language) => labels[language] ?? language;

/** What a reader needs to see the failure again: the files, the command, and how its program is run and judged. */
export function caseSection(report: Report): string[] {
  const { reproducer, reduction, case: stored } = report;
  let room = fileCharacters;
  const file = (content: StoredFile, label: string, what = 'It') => {
    if (!('text' in content)) return `${what} is not text, or is too large. Attach it as a file.`;
    if (content.text.length > room) return `${what} is too long for a comment. Attach it as a file.`;
    room -= content.text.length;
    return fence(content.text, label);
  };
  const titled = (title: string, content: StoredFile | undefined, label: string) =>
    content ? [`${title}:`, file(content, label)] : [];
  const running = () => [
    ...runningFacts(report),
    ...titled('Standard input', stored.stdin, 'text'),
    ...titled('The right output', stored.expectedStdout, 'text'),
  ];

  if (reduction) {
    const sizes = `Reduced from ${reduction.linesBefore} to ${reduction.linesAfter} lines.`;
    const language = reduction.language ?? (isMir(reduction.text) ? 'mir' : 'll');
    return ['### Reproducer', sizes, file(reduction, labelOf(language), 'The source'), ...running()];
  }
  const { language } = reproducer;
  const line = commandLines(report).join('\n');
  return [
    '### Reproducer',
    ...(stored.otherSources?.length ? [`${code(sourceName(report))}:`] : []),
    language === 'bc'
      ? 'The source is bitcode. Attach it as a file.'
      : file(stored.source ?? reproducer, labelOf(language), 'The source'),
    ...(stored.otherSources ?? []).flatMap((it) => titled(code(it.name), it.file, labelOf(it.language))),
    ...Object.entries(stored.headers ?? {}).flatMap(([name, content]) => titled(code(name), content, 'c')),
    line.length > commandCharacters ? 'The command is too long for a comment. Attach it as a file.' : fence(line, 'sh'),
    ...running(),
  ];
}

function runningFacts({ case: stored }: Report): string[] {
  const { programArgs, runner, reference, aliveArgs, testScript } = stored;
  const facts = {
    "The program's arguments": programArgs,
    'It runs under': runner,
    'It is right with': reference,
    'Arguments of alive-tv': aliveArgs,
    'It is judged by a script, to be attached': testScript === undefined ? [] : testScript.split('/').slice(-1),
  };
  const lines = Object.entries(facts).flatMap(([title, words]) =>
    words?.length ? [`- ${title}: ${code(joinWords(words))}`] : [],
  );
  return lines.length > 0 ? [lines.join('\n')] : [];
}
