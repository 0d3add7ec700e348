import { expect, test } from 'vitest';
import { definitionsOf, keepingFunctions } from '../../../server/ir/functions';
import { readModule } from '../../../server/ir/reader';

const define = (name, body = '') => `define void @${name}() {\n${body}  ret void\n}\n`;

test('keeps what a root calls and what a global names, but not what a comment mentions', () => {
  const module = readModule(
    [
      '; CHECK: @idle\n@table = global ptr @listed\ndeclare void @outside()\n',
      define('idle'),
      define('root', '  call void @middle()\n'),
      define('middle', '  call void @"far one"()\n'),
      define('"far one"'),
      define('listed'),
      define('caller', '  call void @root()\n'),
    ].join('\n'),
  );
  const kept = readModule(keepingFunctions(module, [module.functions.get('@root')]));
  expect(definitionsOf(kept).map(({ name }) => name)).toEqual(['@root', '@middle', '@"far one"', '@listed']);
  expect([kept.functions.has('@outside'), kept.globals.has('@table'), kept.unread]).toEqual([true, true, []]);
});
