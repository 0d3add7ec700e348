import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FaultlineError } from '../../../server/base/diagnostics/errors';
import { compilerNames } from '../../../server/base/protocol/report';
import { joinWords, parseShellLine, splitWords } from '../../../server/base/text/shell-words';
import { compilersFor, readCandidates } from '../../../server/input';
import { decodeText } from '../../../server/input/decode';
import { safeFlags } from '../../../server/input/flags';
import { cForms, irForms } from '../../support/input-forms';
import { c, ir } from './support';

const settings = { seed: 1, numRuns: 1000 };
const madeOf = (...pieces: string[]) => fc.array(fc.constantFrom(...pieces), { size: 'medium' });
const word = fc.oneof(
  fc.string({ unit: 'binary' }),
  madeOf(...'-a= \t\n\\\'"$`|&;<>()#').map((parts) => parts.join('')),
);

/** Bad input may be refused, but nothing else may be thrown. */
async function unlessRefused<T>(read: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    expect(error).toBeInstanceOf(FaultlineError);
    expect(error).toMatchObject({ kind: 'bad-input' });
    return undefined;
  }
}

test('quoted words come back unchanged, as words and as a line', () => {
  const property = fc.property(fc.array(word, { minLength: 1 }), (words) => {
    expect(splitWords(joinWords(words))).toEqual(words);
    expect(parseShellLine(joinWords(words))).toEqual([[{ words }]]);
  });
  fc.assert(property, settings);
});

test('screened flags hold no output or plugin, and screening them again changes nothing', async () => {
  const flags = madeOf(
    ...'-o -S -O2 -D -I -p -mllvm -Xclang -Xlinker -cc1 -target-feature -load -g -w -MF -x -- - 4 x a.ll /tmp/x'.split(
      ' ',
    ),
  );
  const property = fc.asyncProperty(fc.constantFrom(...compilerNames), flags, async (compiler, words) => {
    const safe = await unlessRefused(() => safeFlags(compiler, words.slice(0, 8)));
    if (!safe) return;
    expect(safe.filter((flag) => ['-o', '-S', '-load'].includes(flag))).toEqual([]);
    expect(safeFlags(compiler, safe)).toEqual(safe);
  });
  await fc.assert(property, { ...settings, numRuns: 3000 });
});

test('text survives each encoding', () => {
  const text = fc.string({ unit: 'grapheme' }).map((body) => `; a comment that ends in "${body}".\n`);
  const property = fc.property(text, (original) => {
    const marked = `\uFEFF${original.replaceAll('\n', '\r\n')}`;
    for (const bytes of [
      Buffer.from(marked),
      Buffer.from(marked, 'utf16le'),
      Buffer.from(marked, 'utf16le').swap16(),
    ]) {
      expect(decodeText(bytes, 'a.ll')).toBe(original);
    }
  });
  fc.assert(property, settings);
});

test('any damage to an input gives usable candidates or a refusal', async () => {
  const samples = [...irForms(ir, '-passes=gvn'), ...cForms(c, '-O2')]
    .flatMap(({ files }) => Object.entries(files))
    .map(([name, content]) => ({ name, text: content.toString() }));
  const pieces = [
    '\n',
    '\\\n',
    '```',
    '\n$ ',
    ' | ',
    '<<',
    '"',
    "'",
    '/*',
    '; RUN: ',
    '{ dg-options "-O2" { target { ! ',
    ' -o x ',
    ' -load x ',
    '\0',
  ];
  const edit = fc.record({ at: fc.nat(), remove: fc.nat(12), insert: fc.oneof(fc.constantFrom(...pieces), word) });
  const property = fc.asyncProperty(fc.constantFrom(...samples), fc.array(edit), async ({ name, text }, edits) => {
    for (const { at, remove, insert } of edits) {
      const start = at % (text.length + 1);
      text = text.slice(0, start) + insert + text.slice(start + remove);
    }
    const candidates = await unlessRefused(() => readCandidates({ source: { name, text } }));
    expect(candidates).not.toEqual([]);
    for (const { compiler, language, args = [] } of candidates ?? []) {
      expect(compilersFor(language)).toContain(compiler);
      expect(safeFlags(compiler, args)).toEqual(args);
    }
  });
  await fc.assert(property, { ...settings, numRuns: 2000 });
});
