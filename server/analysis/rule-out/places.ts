// Finds the places in the user's source that a doubt is about.
import mapValues from 'lodash-es/mapValues';
import { definitionsIn, withLiteralsMasked, withoutComments, type Definition } from '../../base/cpp-source';
import type { Outcome } from '../../base/protocol/report';
import { isC } from '../../input/language';
import type { Reproducer } from '../../input/types';
import { reopened, type Reproduction } from '../reproduce/attempt';
import type { Compile } from './source-build';

const mostDefinitions = 24;

export const allSources = ({ reproducer }: Compile) => [reproducer, ...(reproducer.otherSources ?? [])];

/** With the local headers, where the reproducer has them. */
function allTexts(compile: Compile) {
  const { headers = {}, language } = compile.reproducer;
  return [...allSources(compile), ...Object.entries(headers).map(([name, content]) => ({ name, content, language }))];
}

/** A line of one of the sources, counted as in the user's own file, which may be an issue. */
export function placeIn({ reproducer: { name, place } }: Compile, file: string | undefined, line: number | undefined) {
  if (!file || !line) return undefined;
  return file === name && place ? `${place.file ?? name}:${line + place.line - 1}` : `${file}:${line}`;
}

/** Without comments, and without what a preprocessed source has from system headers. Lines keep their numbers. */
export function ownText({ content, language }: Pick<Reproducer, 'content' | 'language'>): string {
  const text = content.toString('latin1');
  if (!isC(language)) return text.replace(/^\s*;.*/gm, '');
  // # 12 "/usr/include/stdio.h" 3 4
  const ownParts = text
    .split(/^(?=# \d+ ")/m)
    .map((part) => (/^# \d+ ".*"[ \d]* 3\b/.test(part) ? part.replace(/.+/g, '') : part));
  return withoutComments(ownParts.join(''));
}

/** The first line that matches, in any source. In C, a match that starts inside a literal is only text. */
export function findInSource(compile: Compile, pattern: RegExp): string | undefined {
  const everywhere = new RegExp(pattern, `${pattern.flags.replace('g', '')}g`);
  for (const source of allTexts(compile)) {
    const text = ownText(source);
    const masked = isC(source.language) ? withLiteralsMasked(text) : text;
    for (const { index } of text.matchAll(everywhere)) {
      if (masked[index] !== '"') return placeIn(compile, source.name, text.slice(0, index).split('\n').length);
    }
  }
  return undefined;
}

/** The same change to the text of every source. */
export function withText({ reproducer, args }: Compile, change: (text: string, name: string) => string) {
  const changed = <T extends { content: Buffer; name: string }>(source: T) => ({
    ...source,
    content: Buffer.from(change(source.content.toString('latin1'), source.name), 'latin1'),
  });
  const headers =
    reproducer.headers && mapValues(reproducer.headers, (content, name) => changed({ content, name }).content);
  return { args, reproducer: { ...changed(reproducer), otherSources: reproducer.otherSources?.map(changed), headers } };
}

export type Located = Definition & { file: string };

export async function definitionsOf(compile: Compile): Promise<Located[]> {
  const sources = allTexts(compile).filter(({ language }) => isC(language));
  const found = sources.map(async (source) =>
    (await definitionsIn(ownText(source))).map((it) => ({ ...it, file: source.name })),
  );
  return (await Promise.all(found)).flat();
}

/** The outcome when these definitions are not optimised. */
export async function tryWithoutOptimising(definitions: Located[], found: Reproduction): Promise<Outcome | undefined> {
  const [off, on] =
    found.toolchain.family === 'gcc'
      ? ['#pragma GCC push_options\n#pragma GCC optimize ("O0")', '#pragma GCC pop_options']
      : ['#pragma clang optimize off', '#pragma clang optimize on'];
  const edited = withText(found, (text, name) => {
    const lines = text.split('\n');
    for (const { tokens } of definitions.filter(({ file }) => file === name)) {
      lines[tokens[0]!.line - 1] = `${off}\n${lines[tokens[0]!.line - 1]}`;
      lines[tokens.at(-1)!.line - 1] += `\n${on}`;
    }
    return lines.join('\n');
  });
  return tryChanged(found, edited);
}

/** Whether the failure remains with other sources or flags. Undefined where they do not compile. */
export async function tryChanged(found: Reproduction, changes: Partial<Compile>): Promise<Outcome | undefined> {
  const chain = await reopened({ ...found, ...changes });
  return chain && (await found.judge.trial(chain.whole, {})).outcome;
}

/** The first function without whose optimisation the failure goes, at its first line that matches. */
export async function placeOfFailure(found: Reproduction, pattern?: RegExp): Promise<string | undefined> {
  const functions = (await definitionsOf(found)).filter(({ head }) => head.some(({ text }) => text === '('));
  for (const definition of functions.slice(-mostDefinitions)) {
    if ((await tryWithoutOptimising([definition], found)) !== 'pass') continue;
    const { file, head, tokens } = definition;
    return placeIn(found, file, (tokens.slice(head.length).find(({ text }) => pattern?.test(text)) ?? tokens[0]!).line);
  }
  return undefined;
}
