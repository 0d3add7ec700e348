import { expect, test } from 'vitest';
import { sectionsFor } from '../../../server/operations/langref';
import { fromMyst, toMarkdown } from '../../../server/operations/langref/markdown';
import { readMarkdownSections, readSections } from '../../../server/operations/langref/sections';

const sections = readSections(
  `
''tidy(<n>)''
    Promises that it is :ref:'tidy <t_tidy>'.

.. _i_blend:

"''blend .. to''" Instruction
^^^^^^^^^^^^^^^^^^^^^^^^^^^^^

Syntax:
=======

::

      blend <a> to <b>

With ''smooth'' there are no lumps.

"''llvm.stir.*''" Intrinsic
^^^^^^^^^^^^^^^^^^^^^^^^^^^

Stirs.
`
    .replaceAll("'", '`')
    .replaceAll('"', "'"),
);
const told = (word, instruction) =>
  sectionsFor(word, sections, instruction).map(({ title, body }) => [title, toMarkdown(body)]);

test('an opcode, an attribute and an overloaded intrinsic each have their section', () => {
  expect(told('blend')).toEqual([
    ['blend .. to Instruction', '**Syntax**\n\n```llvm\nblend <a> to <b>\n```\n\nWith `smooth` there are no lumps.'],
  ]);
  expect(told('tidy(3)')).toEqual([['tidy(<n>)', 'Promises that it is tidy.']]);
  expect(told('@llvm.stir.v4i32')).toEqual([['llvm.stir.* Intrinsic', 'Stirs.']]);
});

test('a flag gives the paragraphs of its instruction that tell of it', () => {
  const paragraph = [['smooth, in the blend .. to Instruction', 'With `smooth` there are no lumps.']];
  expect(told('smooth', '  %b = blend smooth i8 %a to i8')).toEqual(paragraph);
  expect(told('smooth', '  %b = add smooth i8 %a, 1')).toEqual([]);
  expect(told('constructor')).toEqual([]);
});

test('the Markdown of later releases gives the same sections', () => {
  const text = `
'tidy(<n>)'
:   Promises that it is {ref}'tidy <t_tidy>'.

    It stays so.

(i_blend)=

#### "'blend .. to'" Instruction

##### Syntax:

'''
# not a heading
'''

With 'smooth' there are no lumps.

(int_stir)=

#### "'llvm.stir.*'" Intrinsic

'''{note}
Stirs.
'''
`;
  const found = readMarkdownSections(text.replaceAll("'", '`').replaceAll('"', "'"));
  const told = (word) => sectionsFor(word, found).map(({ title, body }) => [title, fromMyst(body)]);
  expect(['tidy', 'blend', 'smooth', '@llvm.stir.i8'].flatMap(told)).toEqual([
    ['tidy(<n>)', 'Promises that it is tidy.\n\nIt stays so.'],
    ['blend .. to Instruction', '**Syntax**\n\n```\n# not a heading\n```\n\nWith `smooth` there are no lumps.'],
    ['smooth, in the blend .. to Instruction', 'With `smooth` there are no lumps.'],
    ['llvm.stir.* Intrinsic', '**note**\n\nStirs.'],
  ]);
});
