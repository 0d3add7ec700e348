import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loggedOrigins, reline as relineWith } from '../../../server/components/gcc/build/reline';

const tableOf = (kind: string, numbers: string) =>
  `void\n${kind}_dump_logs (const char *file1, int line1_id)\n{\n  static int dbg_line_numbers[3] = {\n\t${numbers}\n  };`;
const tables = [tableOf('generic', '1, 2, 3'), tableOf('gimple', '/* 0 */ 21, 43, \n\t/* 2 */ 77')];
const reline = (text: string, ownName: string) => relineWith(text, ownName, loggedOrigins(tables, '/gcc'));

/** Where a compiler takes each `at_…` word to come from. */
function originsIn(lines: string[]): Record<string, string> {
  const origins: Record<string, string> = {};
  let [file, number] = ['own.cc', 1];
  for (const line of reline(lines.join('\n'), 'own.cc').split('\n')) {
    const directive = /^#line (\d+) "(.*)"$/.exec(line);
    for (const word of line.match(/(?<=at_)\w+/g) ?? []) origins[word] = `${file}:${number}`;
    [file, number] = directive ? [directive[2]!, Number(directive[1])] : [file, number + 1];
  }
  return origins;
}

test("a pattern's conditions and result map to match.pd, and the decision tree around it does not", () => {
  const generated = [
    '{',
    '  {',
    '/* #line 40 "match.pd" */',
    '    if (at_first',
    ' && at_second',
    ')',
    '      {',
    '        fprintf (dump_file, "Applying pattern %s:%d, %s:%d\\n", "match.pd", 43, __FILE__, __LINE__);',
    '        at_result;',
    '      }',
    '    at_failed;',
    '  }',
    '  at_tree;',
    '}',
  ];
  expect(originsIn(generated)).toEqual({
    first: 'match.pd:40',
    second: 'match.pd:41',
    result: 'match.pd:43',
    failed: 'match.pd:40',
    tree: 'own.cc:13',
  });
});

test('a result that is logged at its end, by a number in the table of another file, maps to its line', () => {
  const log = (index: number) => `gimple_dump_logs ("match.pd", ${index}, __FILE__, __LINE__, true);`;
  const generated = [
    ...['{', '/* #line 40 "/gcc/match.pd" */', '  if (at_condition)', '    {', '      {'],
    ...['        { at_result; }', log(1), '        at_return;', '      }', '      at_failed;', '    }', '}'],
    ...['{', '  at_unconditional;', '  {', '    at_plain;', log(2), '  }', '}'],
  ];
  expect(originsIn(generated)).toEqual({
    condition: '/gcc/match.pd:40',
    result: '/gcc/match.pd:43',
    return: '/gcc/match.pd:43',
    failed: '/gcc/match.pd:40',
    unconditional: 'own.cc:14',
    plain: '/gcc/match.pd:77',
  });
});

test('code that is copied from a machine description keeps its lines, and the rest gets those of its pattern', () => {
  const generated = [
    '/* cpu.md:100 */',
    'rtx gen_add (rtx a)',
    '{',
    '  at_prologue;',
    '#line 104 "cpu.md"',
    '{',
    '  emit ("} not a bracket"); /* nor is this }',
    '     one) */ at_copied;',
    '}',
    '  at_epilogue;',
    '}',
    'int at_helper;',
  ];
  expect(originsIn(generated)).toEqual({
    prologue: 'cpu.md:100',
    copied: 'cpu.md:106',
    epilogue: 'cpu.md:100',
    helper: 'own.cc:12',
  });
});

test('a macro stays next to its arguments', () => {
  const generated = ['{', '/* #line 9 "match.pd" */', 'tree t;', 't = BUILD', ' (a, b);', '}'];
  expect(reline(generated.join('\n'), 'own.cc')).toContain('BUILD\n (a, b);');
});

test('only directives are added, and none after a backslash', () => {
  const line = fc.constantFrom('{', '}', 'f (', ')', '#line 5 "a.md"', '/* a.md:7 */', '/*', '*/', '"a\\', '', 'x;');
  const property = fc.property(fc.array(line, { maxLength: 30 }), (lines) => {
    const text = lines.join('\n');
    const code = (it: string) => it.split('\n').filter((each) => !each.startsWith('#line'));
    const continuations = (it: string) => it.match(/\\\n#line/g)?.length;
    expect(code(reline(text, 'own.cc'))).toEqual(code(text));
    expect(continuations(reline(text, 'own.cc'))).toBe(continuations(text));
  });
  fc.assert(property, { seed: 7 });
});
