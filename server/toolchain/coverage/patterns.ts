// Finds the patterns in GCC's match.pd.
import { shorten } from '../../base/text/phrases';
import { floorIndex } from './binary/columns';
import type { SourceFile } from './source-files';

/** One rule of GCC's `match.pd`, named by the expression that it matches. */
export type Pattern = ReturnType<typeof patternsIn>[number];

const longestName = 72;
const commentOrString = /\/\*[^]*?\*\/|\/\/.*|"(?:\\.|[^"\\\n])*"/g;
// (simplify (div (mult:c @0 @1) @1) …   (match (nop_convert @0) (convert @0) …
const opening = /\((?:simplify|(match))\s+/g;

/**
 * Finds the pattern that a line belongs to. genmatch spreads one pattern over several functions, and puts many into
 * one, so its functions mean nothing to a reader. A guard in front of several patterns counts for the first.
 */
export function patternFinder({ path, lines }: SourceFile): ((line: number) => Pattern | undefined) | undefined {
  if (!path.endsWith('.pd')) return undefined;
  const patterns = patternsIn(lines);
  const ends = Uint32Array.from(patterns, ({ endLine }) => endLine);
  return (line) => patterns[floorIndex(ends, line - 1) + 1];
}

function patternsIn(lines: string[]) {
  const text = lines.join('\n').replace(commentOrString, (skipped) => skipped.replace(/[^\n]/g, ' '));
  let next = 0;
  const starts = Uint32Array.from(lines, ({ length }) => (next += length + 1) - length - 1);
  const lineAt = (offset: number) => floorIndex(starts, offset) + 1;
  const found = [...text.matchAll(opening)];
  return found.map(({ 0: head, 1: keyword, index }, place) => {
    // Brackets under `#if` and `#else` need not balance.
    const form = text.slice(index, found[place + 1]?.index).trimEnd();
    const name = `${keyword ?? ''} ${firstTerm(form.slice(head.length))}`.replace(/\s+/g, ' ').trim();
    return {
      name: shorten(name, longestName),
      line: lineAt(index),
      endLine: lineAt(index + firstTerm(form).length - 1),
    };
  });
}

/** A word, or all up to the bracket that closes the first. */
function firstTerm(text: string): string {
  if (!text.startsWith('(')) return /^[^\s()]*/.exec(text)![0];
  let depth = 0;
  for (const { 0: bracket, index } of text.matchAll(/[()]/g)) {
    if ((depth += bracket === '(' ? 1 : -1) === 0) return text.slice(0, index + 1);
  }
  return text;
}
