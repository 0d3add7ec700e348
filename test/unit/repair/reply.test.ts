import fc from 'fast-check';
import { expect, it } from 'vitest';
import { fenced } from '../../../server/base/text/model-text';
import { applyEdits, readReply, withoutThoughts } from '../../../server/operations/repair/reply';
import { patchOf } from '../../support/scripted-model';

const path = 'llvm/lib/IR/A.cpp';
const applied = async (reply: string, text = 'a;\n  b;\nc;\nc;\n') =>
  (await applyEdits(readReply(reply).edits, async () => text))[path];

it.each([
  [patchOf(path, 'b;', '  $&d;'), 'a;\n  $&d;\nc;\nc;\n'],
  [
    `The cause.\r\nFILE: \`${path}\`\r\n\`\`\`cpp\r\n<<<<<<< OLD\r\na;\r\n=======\r\n>>>>>>> NEW\r\n\`\`\``,
    '  b;\nc;\nc;\n',
  ],
  [patchOf(path, 'a;', 'x;') + patchOf(path, 'c;\nc;', 'y;').replace(/^FILE.*\n/, ''), 'x;\n  b;\ny;\n'],
])('applies %j', async (reply, text) => expect(await applied(reply)).toBe(text));

it("keeps a file's line endings", async () => {
  expect(await applied(patchOf(path, 'a;', 'x;\ny;'), 'a;\r\nb;\r\n')).toBe('x;\r\ny;\r\nb;\r\n');
});

it.each([
  [patchOf(path, 'c;', 'd;'), /occur 2 times/],
  [patchOf(path, 'a;', 'a;'), /changes nothing/],
  [patchOf(path, 'a;', 'x;') + patchOf(path, 'b;', 'y;').slice(0, -8), /incomplete/],
  [patchOf(path, 'a;', '#include "../../../a.h"'), /own headers/],
  [patchOf('llvm/lib/../../a.cpp', 'a;', 'x;'), /may not be changed/],
  [patchOf('llvm/lib/IR/CMakeLists.txt', 'a;', 'x;'), /may not be changed/],
])('refuses %j', (reply, message) => expect(applied(reply)).rejects.toThrow(message));

it('fences text so that nothing in it ends the fence', () => {
  const property = fc.property(fc.string({ unit: fc.constantFrom('`', '```', '\n', 'a') }), (text) => {
    const [fence, ...lines] = fenced(text, 8).split('\n');
    expect(lines.filter((line) => line.includes(fence))).toEqual([fence]);
  });
  fc.assert(property, { seed: 1 });
});

it('reads calls of tools', () => {
  expect(readReply('First:\nTOOL read_source {"path": "a.cpp"}\n`TOOL suspect_lines`\n').calls).toEqual([
    { name: 'read_source', input: { path: 'a.cpp' } },
    { name: 'suspect_lines', input: {} },
  ]);
  expect(() => readReply('TOOL langref {words')).toThrow('not JSON');
});

it.each([
  [`<think>${patchOf(path, 'a;', 'x;')}</think>Done.`, 'Done.'],
  ['The server sent the opening tag.</think>\nDone.', 'Done.'],
  [`<think>${patchOf(path, 'a;', 'x;')}`, ''],
])('leaves out the thoughts of %j', (reply, answer) => expect(withoutThoughts(reply)).toBe(answer));
