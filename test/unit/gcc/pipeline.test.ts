import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { flagsInForce, governs } from '../../../server/components/gcc/flags';
import { isOptional, parsePassList } from '../../../server/components/gcc/passes';
import { Pipeline } from '../../../server/components/gcc/pipeline';

const line = (depth: number, name: string, state: string) => `${' '.repeat(3 * depth)}${name.padEnd(40)}:  ${state}\n`;

const listing = [
  line(1, 'tree-cfg', 'ON'),
  line(1, '*all_optimizations', 'ON'),
  line(2, 'tree-fre1', 'ON'),
  line(2, 'tree-pre', 'ON'),
  line(2, 'tree-graphite0', 'OFF'),
  line(3, 'tree-dce5', 'ON'),
  line(2, 'tree-ifcvt', 'ON'),
  line(2, 'tree-vect', 'ON'),
  line(2, 'tree-fre5', 'ON'),
  line(2, 'tree-sink2', 'ON (FORCED_OFF)'),
  line(1, 'rtl-rtl pre', 'ON'),
  line(1, '*all-postreload', 'OFF'),
  line(2, 'rtl-dse2', 'ON'),
].join('');

describe('the pass list', () => {
  test('has the passes that run, and those whose gate only opens after register allocation', () => {
    const on = parsePassList(listing).filter((pass) => pass.on);
    expect(on.map(({ name }) => name).join()).toBe(
      'tree-cfg,tree-fre1,tree-pre,tree-ifcvt,tree-vect,tree-fre5,rtl-rtl pre,rtl-dse2',
    );
  });

  test('keeps the order and nesting of any tree, and a pass is on only if all around it are', () => {
    const entries = fc.array(fc.record({ rise: fc.nat(3), on: fc.boolean() }), { maxLength: 40 });
    const property = fc.property(entries, (drawn) => {
      let around: { name: string; on: boolean }[] = [];
      let text = '';
      const expected = drawn.map(({ rise, on }, index) => {
        const outer = around.slice(0, Math.max(0, around.length - rise));
        around = [...outer, { name: `p${index}`, on }];
        text += line(around.length, `tree-p${index}`, on ? 'ON' : 'OFF');
        return { name: `tree-p${index}`, nesting: outer.map(({ name }) => name), on: around.every((it) => it.on) };
      });
      expect(parsePassList(text)).toEqual(expected);
    });
    fc.assert(property, { seed: 7 });
  });

  test.each(['tree-cfg', 'tree-ssa', 'tree-eh', 'ipa-visibility', 'rtl-expand', 'rtl-ira', 'tree-objsz1'])(
    '%s is never left out',
    (name) => expect(isOptional(name)).toBe(false),
  );
});

test('flags that are off, take a value or change the meaning of a program are no steps', () => {
  const help = [
    '  -ftree-pre                  \t\t[enabled]',
    '  -ftracer                    \t\t[disabled]',
    '  -falign-loops=              \t\t16:11:8',
    '  -fshort-enums               \t\t[enabled]',
    '  -fsigned-zeros              \t\t[enabled]',
    '  -fwrapv                     \t\t[enabled]',
    '  -fdse                       \t\t[enabled]',
  ];
  expect(flagsInForce(help.join('\n'))).toEqual(['-ftree-pre', '-fdse']);
});

describe('the pipeline', () => {
  const pipeline = new Pipeline(parsePassList(listing), [
    '-fdse',
    '-fgcse',
    '-ftoplevel-reorder',
    '-ftree-fre',
    '-ftree-pre',
  ]);
  const without = (...names: string[]) => pipeline.optionsWithout(({ name }) => names.includes(name));

  test('puts each flag after its last sub-pass', () => {
    expect(pipeline.steps.map(({ name }) => name)).toEqual([
      ...['-ftoplevel-reorder', 'tree-cfg', 'tree-fre1', 'tree-pre', '-ftree-pre', 'tree-ifcvt', 'tree-vect'],
      ...['tree-fre5', '-ftree-fre', 'rtl-rtl pre', '-fgcse', 'rtl-dse2', '-fdse'],
    ]);
  });

  test('leaves out flags and pass instances, but no pass that the compile needs', () => {
    expect(without('tree-cfg', 'tree-fre5', '-fgcse')).toEqual(['-fdisable-tree-fre5', '-fno-gcse']);
  });

  test('leaves out if-conversion with the vectoriser, which alone can finish its work', () => {
    expect(without('tree-vect')).toEqual(['-fdisable-tree-vect', '-fdisable-tree-ifcvt']);
  });
});

test.each([
  ['-flate-combine-instructions', 'rtl-late_combine2'],
  ['-fext-dce', 'rtl-ext_dce'],
  ['-ffold-mem-offsets', 'rtl-fold_mem_offsets'],
  ['-foptimize-crc', 'tree-crc'],
])("GCC 15's %s governs %s", (flag, pass) => {
  expect([pass, 'rtl-combine', 'rtl-ud_dce'].filter(governs(flag))).toEqual([pass]);
});
