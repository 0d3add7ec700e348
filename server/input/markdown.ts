// Reads an issue that is written in Markdown.
import MarkdownIt from 'markdown-it';
import { passDriverOf } from '../base/protocol/pass-drivers';
import { findingsOf, type Findings } from './findings';
import { isC, languageOfName } from './language';
import { limits } from './limits';
import { numberLines, type Line } from './lines';
import { readTranscript, type Context } from './transcript';

/** Reads an issue. Each code block is read by itself, and so is the text between two, where code may stand bare. */
export function readMarkdown(text: string): Findings {
  const lines = numberLines(text);
  const parts: Findings[] = [];
  let followsIr = false;
  const read = (part: Line[], context: Context) => {
    parts.push(readTranscript(part, { ...context, followsIr }));
    followsIr ||= parts.at(-1)!.sources.some(({ language }) => language === 'll');
  };

  // Only the block structure is parsed: hostile inline markup can cost far more than its length.
  const parser = new MarkdownIt('commonmark', { html: false }).disable(['inline', 'reference', 'code']);
  const fences = parser.parse(text, {}).filter(({ type }) => type === 'fence');
  let next = 0;
  for (const { map, info, content } of fences.slice(0, limits.candidates)) {
    const before = lines.slice(next, map![0]);
    read(before, {});
    next = map![1];
    const label = info.trim().split(/[\s:]/, 1)[0]!.toLowerCase();
    if (/^(diff|patch|asm|nasm|rust|python|zig|go|swift|julia|fortran)$/.test(label)) continue;
    const labelled = languageOfName(`.${label}`);
    // ```c title="a.c"
    const sentence = before.findLast((line) => /\w/.test(line.text.replace(/<[^<>]*>/g, '')))?.text;
    const leadIn = /\.\w/.test(info) ? info : sentence;
    const context = {
      leadIn,
      labelled: labelled && (isC(labelled) || passDriverOf(labelled)) ? labelled : undefined,
      noun: 'code block',
    };
    read(numberLines(content, map![0] + 2), context);
  }
  if (fences.length <= limits.candidates) read(lines.slice(next), {});
  return findingsOf(...parts);
}
