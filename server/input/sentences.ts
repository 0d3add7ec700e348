// Finds commands and flags within English sentences.
import { recogniseTool } from '../base/protocol/tool-names';
import { looksLikeInput } from './flags';
import { optionTables } from './option-tables';

/** Words that English has, and neither code nor commands do. */
const english =
  /(?:^|\s)(the|is|are|was|it|its|this|that|these|with|without|when|then|of|to|in|on|at|from|by|we|but|gives|prints|fails|crash(?:es|ed)?|hangs|aborts|causes|produces|results|triggers|following|here|below|above|please|thanks)(?=[\s,.:!?]|$)/i;

export function hasEnglish(text: string): boolean {
  return english.test(text.slice(0, 2000));
}

const longestSentence = 4000;
/** A quote counts within a flag or around a value, and not in "doesn't" or around a whole command. */
const word = /-[^\s'"`]*(?:(?:'[^'`]*'|"[^"`]*")[^\s'"`]*)*|'[^\s'`]*'|"[^\s"`]*"|[^\s'"`(]+|`/g;
const flag = /^--?[A-Za-z]/;
const operator = /^(\||&&|<|\d?>|2>&1)$/;

/** The commands within a sentence, each without the words after it. */
export function commandsInSentence(text: string): string[] {
  return phrases(text).filter((phrase) => !phrase.startsWith('-'));
}

/** The runs of flags that follow no program, as in "it fails with -O2 -g". */
export function flagsInSentence(text: string): string[] {
  // at -O{s,2,3}   at -O2/3
  const spelled = text.replace(
    /-O\{([\dsgz, ]{1,20})\}|-O([\dsgz](?:\/(?:-?O)?[\dsgz]){1,6})\b/g,
    (_, braced?: string, slashed?: string) =>
      (braced ?? slashed)!
        .match(/[\dsgz]/g)!
        .map((level) => `-O${level},`)
        .join(' '),
  );
  return phrases(spelled).filter((phrase) => phrase.startsWith('-'));
}

function phrases(text: string): string[] {
  const words = (text.slice(0, longestSentence).match(word) ?? []).map((each) =>
    each.replace(/^(['"])(-.*)\1$|^\*\*(.*)/, '$2$3'),
  );
  const found: string[] = [];
  for (let index = 0; index < words.length; index++) {
    const first = words[index]!.replace(/^\$(?=\w)/, '');
    if (!flag.test(first) && !recogniseTool(first)) continue;
    const phrase = [withoutPunctuation(first)];
    while (words[index]!.endsWith(phrase.at(-1)!) && continues(phrase.at(-1)!, words[index + 1], words[index + 2])) {
      phrase.push(withoutPunctuation(words[++index]!));
    }
    if (phrase.some((each) => flag.test(each) || looksLikeInput(each))) found.push(phrase.join(' '));
  }
  return found;
}

function continues(previous: string, next: string | undefined, after = ''): boolean {
  if (next === undefined || next === '`') return false;
  const bare = withoutPunctuation(next);
  if (flag.test(bare) || operator.test(bare) || operator.test(previous) || /^<?%[st]/.test(bare)) return true;
  if (bare !== '-' && looksLikeInput(bare)) return true;
  if (!flag.test(previous) || previous.includes('=') || /^-O/.test(previous) || hasEnglish(bare)) return false;
  const name = previous.replace(/^-+/, '');
  const takesValue = optionTables.llvm.separate.test(name) || optionTables.driver.separate.test(name);
  return takesValue || /^\d+$/.test(bare) || (flag.test(after) && !/^(and|or|vs\.?)$/.test(bare));
}

function withoutPunctuation(text: string): string {
  let end = text.length;
  let unopened = text.split(')').length - text.split('(').length;
  while (end > 1 && (/[.,:;!?*]/.test(text[end - 1]!) || (text[end - 1] === ')' && unopened-- > 0))) end--;
  return text.slice(0, end);
}
