import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quickTokensOf } from '../../../server/base/cpp-source';
import { declarationsIn, neededBy, withoutSpans } from '../../../server/base/c-declarations';
import { removableParts } from '../../../server/components/clang/front-end/edits';
import { minimise, tidied } from '../../../server/components/clang/front-end/minimise';
import { withExpectations } from '../../../server/components/clang/front-end/verify-test';

const seeded = { seed: 33, numRuns: 150 };
const shapes = [
  (name) => `int ${name} = 1;`,
  (name) => `struct ${name} { int a; void g() { /* } */ } };`,
  (name) => `template <class T, int N = 2>\nT ${name}(T x, int y) {\n  return x + "};"[y];\n}`,
  (name) => `#define ${name} {`,
  (name) => `auto ${name} = [] { return '}'; };`,
];
const declarations = fc
  .array(fc.constantFrom(...shapes), { minLength: 1, maxLength: 12 })
  .map((chosen) => chosen.map((shape, index) => shape(`name${index}_`)));
const soup = fc
  .array(fc.constantFrom(...'{ } ( ) < > ; , = a 1 " # \n namespace'.split(' ')))
  .map((it) => it.join(' '));
const textsOf = (source) => quickTokensOf(source).map(({ text }) => text);

test('declarations are found whole, inside a namespace too', () => {
  fc.assert(
    fc.property(declarations, (texts) => {
      const source = `namespace n {\n${texts.join('\n')}\n}\n`;
      expect(declarationsIn(source).map(({ from, to }) => source.slice(from, to))).toEqual(texts);
    }),
    seeded,
  );
});

test('whatever is removed from any text, the rest keeps its line and column', () => {
  fc.assert(
    fc.property(soup, (source) => {
      const lengths = (text) => text.split('\n').map(({ length }) => length);
      for (const spans of [declarationsIn(source), ...removableParts(source).map((span) => [span])])
        expect(lengths(withoutSpans(source, spans))).toEqual(lengths(source));
    }),
    seeded,
  );
});

test('a reduction keeps the declarations that the failure needs, and no other', async () => {
  await fc.assert(
    fc.asyncProperty(declarations, fc.nat(), fc.nat(), async (texts, ...picks) => {
      const needed = [...new Set(picks.map((pick) => pick % texts.length))]
        .sort((a, b) => a - b)
        .map((at) => texts[at]);
      const stillFails = async (source) => needed.every((text) => source.includes(text));
      const reduced = await minimise(texts.join('\n'), { stillFails, toTokens: true });
      expect(
        textsOf(tidied(reduced))
          .join(' ')
          .match(/name\d+_/g),
      ).toEqual(needed.join().match(/name\d+_/g));
    }),
    { ...seeded, numRuns: 40 },
  );
});

test('a declaration needs those that it names, and what they name', () => {
  const source = 'struct A {};\nstruct Unused {};\nenum { Size = 2 };\ntypedef A B[Size];\nB last;\n';
  const all = declarationsIn(source);
  expect([...neededBy(all.slice(-1), all)].map(({ line }) => line).sort()).toEqual([1, 3, 4, 5]);
});

test('expected diagnostics stand above their line, and never inside a macro', () => {
  const at = (line, severity, text) => ({ file: '/scratch/a.c', line, column: 1, severity, text });
  const messages = [at(2, 'note', 'expanded here'), at(3, 'error', 'bad type'), at(3, 'warning', 'unused [-Wunused]')];
  expect(withExpectations('#define M \\\n  T\nM x;\n', messages, '/scratch').split('\n')).toEqual([
    '// expected-note@+2 {{expanded here}}',
    '#define M \\',
    '  T',
    '// expected-error@+2 {{bad type}}',
    '// expected-warning@+1 {{unused}}',
    'M x;',
    '',
  ]);
});
