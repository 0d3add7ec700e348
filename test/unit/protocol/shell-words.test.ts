import { expect, test } from 'vitest';
import { joinWords, splitWords } from '../../../server/base/text/shell-words';

test.each([
  ['  -O2\t-g \\\n -w ', ['-O2', '-g', '-w']],
  ['-passes=loop-unroll<O2;partial>,function(a,b)', ['-passes=loop-unroll<O2;partial>,function(a,b)']],
  [`-p 'a b' "-DX=\\"y\\"" a\\ b ''`, ['-p', 'a b', '-DX="y"', 'a b', '']],
  ['$HOME "$(id)" `id` * ~ # a|b', ['$HOME', '$(id)', '`id`', '*', '~', '#', 'a|b']],
  ['C:\\llvm\\bin\\opt.exe', ['C:\\llvm\\bin\\opt.exe']],
  ['', []],
])('splits %j', (text, words) => {
  expect(splitWords(text)).toEqual(words);
});

test('an open quote is refused', () => {
  expect(() => splitWords('-p "gvn')).toThrow('A " is never closed in: -p "gvn');
});

test('only what a shell would misread is quoted', () => {
  expect(joinWords(['opt', '-mattr=+v', '-passes=loop(licm)', "it's", '%s'])).toBe(
    `opt -mattr=+v -passes='loop(licm)' 'it'\\''s' %s`,
  );
});
