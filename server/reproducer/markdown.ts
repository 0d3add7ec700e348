import MarkdownIt from 'markdown-it';
import type { Language } from '../protocol/report';
import { commandsInLines, numberLines } from './comments';
import { textSource, type Findings } from './findings';
import { languageOfName, languageOfText } from './language';
import { limits } from './limits';
import { isTranscript, readTranscript } from './transcript';

// Alive2 prints functions in a dialect that only looks like IR.
const aliveOutput = /^(=>|Transformation (doesn't verify|seems to be correct)!)$/m;
// Save this as `small.c`:
const fileName = /(?<![\w.+-])[\w.+-]{1,80}\.(?:ll|c|cc|cpp|cxx|ii?)\b/gi;

/** Reads an issue: sources from its code blocks, and commands from those, from inline code and from bare lines. */
export function readMarkdown(text: string): Findings {
  const findings: Findings = { sources: [], commands: [] };
  let lastProse = '';
  // Only the block structure is parsed: hostile inline markup can cost far more than its length.
  const parser = new MarkdownIt('commonmark', { html: false }).disable(['inline', 'reference']);
  for (const token of parser.parse(text, {})) {
    if (findings.sources.length > limits.candidates || findings.commands.length > limits.commands) break;
    const line = (token.map?.[0] ?? 0) + 1;
    if (token.type === 'inline') {
      lastProse = token.content;
      const lines = numberLines(token.content, line).flatMap((prose) => {
        const spans = [...prose.text.matchAll(/`([^`]+)`/g)].map((span) => ({ ...prose, text: span[1]! }));
        return spans.length > 0 ? spans : [prose];
      });
      findings.commands.push(...commandsInLines(lines, (number) => `the command on line ${number}`));
    } else if (token.type === 'fence' || token.type === 'code_block') {
      const name = lastProse.slice(-200).match(fileName)?.at(-1);
      const block = readBlock(token.content, token.info, token.type === 'fence' ? line + 1 : line, name);
      findings.sources.push(...block.sources);
      findings.commands.push(...block.commands);
      lastProse = '';
    }
  }
  return findings;
}

function readBlock(text: string, info: string, line: number, mentionedName: string | undefined): Findings {
  if (aliveOutput.test(text)) return { sources: [], commands: [] };
  const lines = numberLines(text.replace(/\n$/, ''), line);
  const language = languageOfBlock(text, info);
  if (!language || isTranscript(lines)) return readTranscript(lines);
  const name = mentionedName && languageOfName(mentionedName) === language ? mentionedName : undefined;
  return { sources: [textSource(text, language, { name, origin: `the code block on line ${line}` })], commands: [] };
}

/** People label blocks loosely, so the label only decides between C and C++. */
function languageOfBlock(text: string, info: string): Language | undefined {
  const label = info.trim().split(/\s/, 1)[0]!.toLowerCase();
  if (/^(diff|patch|asm|nasm|mir|mlir|rust|python)$/.test(label)) return undefined;
  const guessed = languageOfText(text);
  const labelled = languageOfName(`.${label}`);
  if (guessed === 'c' && labelled === 'cpp') return 'cpp';
  return guessed ?? ((labelled === 'c' || labelled === 'cpp') && text.includes('{') ? labelled : undefined);
}
