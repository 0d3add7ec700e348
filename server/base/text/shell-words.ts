// Splits and quotes command lines as a shell does, without running or expanding anything.
import { errorOf } from '../diagnostics/errors';

export interface SimpleCommand {
  words: string[];
  /** The file after `<`. */
  stdin?: string;
  /** The file after `>`. */
  stdout?: string;
}

/** A backslash before anything else is part of a Windows path. */
const escapable = /[\s"'\\$`|&;<>()*?#!,=[\]{}]/;
const escapableInQuotes = /["\\$`\n]/;
const blanks = /\s+|\\\n/y;
const ordinary = /[^\s"'\\|&;<>]+/y;
// |   |&   ||   &&   ;   <   >   >>   2>&1   &>   <<
const operator = /\|[|&]?|&&|;|\d?>&[\d-]|[\d&]?>>?|<<?-?(?!source>)|&/y;

/**
 * Splits at blanks and removes quotes as a shell does, but expands nothing and knows no operators: `$HOME`,
 * `loop-unroll<O2>` and `function(a,b)` stay as they are.
 */
export function splitWords(text: string): string[] {
  return [...tokenise(text, { operators: false })].map((token) => token.text);
}

/** Reads a line as the pipes that a shell would run. Nothing is expanded, and nothing is run. */
export function parseShellLine(line: string): SimpleCommand[][] {
  let command: SimpleCommand = { words: [] };
  const pipes = [[command]];
  let redirection: string | undefined;
  for (const { text, isOperator } of tokenise(line, { operators: true })) {
    if (!isOperator) {
      if (redirection === '<') command.stdin = text;
      else if (redirection === '>') command.stdout = text;
      else if (!redirection) command.words.push(text);
    } else if (!/[<>]/.test(text)) {
      command = { words: [] };
      if (text === '|' || text === '|&') pipes.at(-1)!.push(command);
      else pipes.push([command]);
    }
    redirection = isOperator && /[<>]-?$/.test(text) ? text : undefined;
  }
  return pipes.map((pipe) => pipe.filter(({ words }) => words.length > 0)).filter((pipe) => pipe.length > 0);
}

function* tokenise(text: string, { operators }: { operators: boolean }) {
  for (let index = 0; index < text.length;) {
    if (operators && text[index] === '#') return;
    const blank = matchAt(blanks, text, index);
    const found = operators && matchAt(operator, text, index);
    if (blank) {
      index += blank.length;
    } else if (found) {
      yield { text: found, isOperator: true };
      index += found.length;
    } else {
      const { word, end } = readWord(text, index, operators);
      yield { text: word, isOperator: false };
      index = end;
    }
  }
}

/** Stack dumps and people leave `-passes=simplifycfg<a;b>` unquoted, so brackets in a pipeline are no operators. */
function readWord(text: string, start: number, operators: boolean): { word: string; end: number } {
  let word = '';
  let quote: string | undefined;
  let depth = 0;
  let index = start;
  while (index < text.length) {
    const piece = matchAt(ordinary, text, index) ?? text[index]!;
    const next = text[index + 1] ?? '';
    if (piece === '\\' && quote !== "'" && (quote ? escapableInQuotes : escapable).test(next)) {
      if (next !== '\n') word += next;
      index++;
    } else if (piece === quote || (!quote && (piece === '"' || piece === "'"))) {
      quote = quote ? undefined : piece;
    } else {
      if (!quote) {
        if (/^\s/.test(piece)) break;
        if (piece === '<' && /^<[^\s>]*>/.test(text.slice(index, index + 1000))) depth++;
        else if (piece === '>' && depth > 0) depth--;
        else if (operators && depth === 0 && index > start && /^[|&;<>]/.test(piece)) break;
      }
      word += piece;
    }
    index += piece.length;
  }
  if (quote) throw errorOf('quote-never-closed', { quote, text: text.trim().slice(0, 200) });
  return { word, end: index };
}

function matchAt(pattern: RegExp, text: string, index: number): string | undefined {
  pattern.lastIndex = index;
  return pattern.exec(text)?.[0];
}

/** Text that a shell, lit and `splitWords` all read back as these words. */
export function joinWords(words: readonly string[]): string {
  return words.map(quoteWord).join(' ');
}

function quoteWord(word: string): string {
  // -passes=function(sroa)  →  -passes='function(sroa)'
  const option = /^-[\w-]+=(?=.)/.exec(word)?.[0] ?? '';
  const value = word.slice(option.length);
  return /^[\w@%+=:,./-]+$/.test(value) ? word : `${option}'${value.replaceAll("'", `'\\''`)}'`;
}
