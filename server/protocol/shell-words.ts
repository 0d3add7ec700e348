import { FaultlineError } from './errors';

/** A backslash before anything else is part of a Windows path. */
const escapable = /[\s"'\\$`|&;<>()*?#!,=[\]{}]/;
const escapableInQuotes = /["\\$`\n]/;

/**
 * Splits at blanks and removes quotes as a shell does, but expands nothing and knows no operators: `$HOME`,
 * `loop-unroll<O2>` and `function(a,b)` stay as they are.
 */
export function splitWords(text: string): string[] {
  const words: string[] = [];
  let word: string | undefined;
  let quote: string | undefined;
  for (let index = 0; index < text.length; index++) {
    const character = text[index]!;
    const next = text[index + 1] ?? '';
    if (character === '\\' && quote !== "'" && (quote ? escapableInQuotes : escapable).test(next)) {
      if (next !== '\n') word = (word ?? '') + next;
      index++;
    } else if (quote) {
      if (character === quote) quote = undefined;
      else word += character;
    } else if (character === '"' || character === "'") {
      quote = character;
      word ??= '';
    } else if (/\s/.test(character)) {
      if (word !== undefined) words.push(word);
      word = undefined;
    } else {
      word = (word ?? '') + character;
    }
  }
  if (quote) throw new FaultlineError('bad-input', `A ${quote} is never closed in: ${text.trim().slice(0, 200)}`);
  return word === undefined ? words : [...words, word];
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
