import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../server/base/random';
import { definesMain, unoptimised } from '../../../server/components/gcc/program';
import { editsOf, nearbyCompiles } from '../../../server/components/gcc/source-edits';

const edited = async (source: string) => (await editsOf(source)).map(({ before, after }) => `${before}→${after}`);

test('edits change operators, numbers and statements', async () => {
  expect(await edited('  x = y < 4;\n')).toEqual(['<→<=', '4→5', '4→3', 'x = y < 4→']);
});

test('edits leave comments, strings, directives and system headers alone', async () => {
  const source =
    '/* 1 < 2 */ "3 + 4" // 5\n#define N \\\n 6\n# 1 "/usr/include/a.h" 1 3 4\nchar c;\n# 2 "a.c" 2\nfloat f;';
  expect(await edited(source)).toEqual(['float→double']);
});

test('each edit replaces the text that it names, in any input', async () => {
  const piece = fc.constantFrom(
    'int ',
    'a',
    ' + ',
    '<<',
    '=',
    '12',
    ';',
    '\n  ',
    '"',
    '/*',
    '*/',
    '#',
    '(',
    'constructor',
  );
  const source = fc.array(piece, { maxLength: 60 }).map((pieces) => pieces.join(''));
  const property = fc.asyncProperty(source, async (text) => {
    for (const { at, before, after } of await editsOf(text)) {
      expect(text.startsWith(before, at)).toBe(true);
      expect(after).not.toBe(before);
    }
  });
  await fc.assert(property, { seed: 7 });
});

test('witnesses mix flags and edits, and the seed decides which', async () => {
  const source = 'int f(int a, char b) {\n  a += b * 3 - 7;\n  return a > 2 && b;\n}\n';
  const draw = (seed: number) => nearbyCompiles(source, 8, new Random(seed));
  expect((await draw(1)).filter(({ variant }) => variant.extraArgs)).toHaveLength(2);
  expect((await draw(1)).filter(({ variant }) => variant.input)).toHaveLength(6);
  expect(await draw(1)).toEqual(await draw(1));
  expect(await draw(1)).not.toEqual(await draw(2));
});

test.each([
  ['int\nmain (void)\n{ return 0; }', true],
  ['main (c, v) int c; char **v; { }', true],
  ['int main(void);\nint domain(int x) { return x; }', false],
  ['/* main() { } */ // main() {', false],
])('%j defines main: %s', (source, expected) => expect(definesMain(source)).toBe(expected));

test('the reference keeps the flags that give a program its meaning', () => {
  expect(unoptimised(['-O3', '-fwrapv', '-fipa-pta', '-mavx2', '-DN=1'])).toEqual([
    '-fwrapv',
    '-mavx2',
    '-DN=1',
    '-O0',
  ]);
});
