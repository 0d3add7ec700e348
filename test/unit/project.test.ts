import fc from 'fast-check';
import { expect, test } from 'vitest';
import { archiveOf, membersOf } from '../../server/operations/project/archives';
import { unitsOf } from '../../server/operations/project/units';

test('an archive gives back its members, of any sizes', () => {
  const head = Buffer.from(`${'a.o/'.padEnd(58)}\`\n`);
  const roundTrips = (contents) => {
    const members = contents.map((content) => ({ head, content: Buffer.from(content) }));
    expect(membersOf(archiveOf(members)).map(({ content }) => [...content])).toEqual(contents.map((it) => [...it]));
  };
  fc.assert(fc.property(fc.array(fc.uint8Array()), roundTrips), { seed: 1 });
});

test.each([
  [
    '-O2 -I inc -MD -MF a.d -o out/a.o -c src/a.c',
    [{ name: 'src/a.c', object: '/p/out/a.o', flags: ['-O2', '-I', 'inc'] }],
  ],
  [
    '-O2 -flto a.c b.cpp -lm',
    [
      { isLinkedAtOnce: true, flags: ['-O2'] },
      { name: 'b.cpp', isCxx: true },
    ],
  ],
  ['-include config.c -c a.c', [{ name: 'a.c', object: '/p/a.o' }]],
  ['-E a.c', []],
])('the compiles of cc %s', (line, units) => {
  expect(unitsOf({ status: 0, isCxx: false, cwd: '/p', args: line.split(' ') }, '/p')).toMatchObject(units);
});
