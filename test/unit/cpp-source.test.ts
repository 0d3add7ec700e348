import { expect, test } from 'vitest';
import { tokensOf } from '../../server/base/cpp-source';

test.each([
  ['x = a::b(-1); // (', 'x|=|a|::|b|(|-|1|)|;'],
  ['f("a /* b", \'(\', R"(")" /* ) */);', 'f|(|"a /* b"|,|\'(\'|,|R"(")"|)|;'],
  ['#if A > 1\n#define B \\\n  2\n#endif\nint c;', '#if A > 1|#define B \\\n  2|#endif|int|c|;'],
  ['FOR_EACH (b, f) { return; }', 'FOR_EACH|(|b|,|f|)|{|return|;|}'],
])('the tokens of %j', async (source, expected) => {
  expect((await tokensOf(source)).map(({ text }) => text).join('|')).toBe(expected);
});

test('a token has its place, after text that is not ASCII too', async () => {
  const source = '/* é\n😀 */\nint a;';
  expect((await tokensOf(source))[1]).toEqual({ text: 'a', at: source.indexOf('a'), line: 3 });
});
