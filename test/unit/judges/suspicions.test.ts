import { expect, test } from 'vitest';
import { readFinding } from '../../../server/analysis/rule-out/sanitizers';
import { definitionsIn } from '../../../server/base/cpp-source';
import { readClaim } from '../../../server/input/claims';

test.each([
  [
    'WARNING: ThreadSanitizer: data race (pid=9)\n  Write of size 4:\n    #0 work(void*) a.c:5:66 (a.out+0x1)',
    'a data race',
  ],
  ['==9==ERROR: TypeSanitizer: type-aliasing-violation on address 0x7f\n    #0 0x55 in f a.c:5:3', 'strict aliasing'],
])('a sanitizer names what it found, and its line: %s', (stderr, what) => {
  expect(readFinding(stderr, ['a.c'])).toEqual({ what: expect.stringContaining(what), file: 'a.c', line: 5 });
});

test('definitions are found inside namespaces, and an initialiser is none', async () => {
  const source =
    '#include <a>\nint t[] = {1};\nnamespace n {\nstruct S { int f() { return 1; } };\n}\nextern "C" { void g() { {} } }\n';
  const heads = (await definitionsIn(source)).map(({ head }) => head.map(({ text }) => text).join(' '));
  expect(heads).toEqual(['struct S', 'void g ( )']);
});

test.each([
  ['It should print 0, and prints 7.', '0'],
  ['Expected output: `80 5`', '80 5'],
  ['It should print the same at each level.', undefined],
])('the right output is read from %j', (text, output) => {
  expect(readClaim(['Wrong code at -O2', text].map((text, at) => ({ text, number: at + 1 })))).toEqual({
    kind: 'miscompilation',
    output,
  });
});
