import fc from 'fast-check';
import { expect, test } from 'vitest';
import { popularHeaders } from '../../../server/components/llvm/build/common-header';
import { tablegenRules } from '../../../server/components/llvm/build/installed/tablegen';
import { parseDepfile } from '../../../server/toolchain/build/object-store';
import { parseCompileErrors } from '../../../server/toolchain/compile-errors';
import { asSourceList } from '../../../server/toolchain/debian/source-package';

test('a depfile gives back any paths that went into it', () => {
  const path = fc.string({ unit: fc.constantFrom(..."ab /#$é%(':"), minLength: 1 }).map((name) => `/${name}.h`);
  const escape = (text: string) => text.replace(/[ #]/g, '\\$&').replaceAll('$', '$$$$');
  fc.assert(
    fc.property(fc.array(path), (paths) => {
      expect(parseDepfile(`my\\ out.o: ${paths.map(escape).join(' \\\n  ')}\n`)).toEqual(paths);
    }),
  );
});

test('errors of compilers and of the linker get a place, once each', () => {
  const output = [
    'In file included from /src/a.cpp:1:',
    '\u001b[1m/my src/a.h:3:9: \u001b[31merror: \u001b[0mexpected expression',
    '/my src/a.h:3:9: error: expected expression',
    '/src/a.cpp:4:1: warning: unused',
    "../b.cc:7:2: fatal error: 'x.h' file not found",
    'ld.lld: error: undefined symbol: helper(int)',
    '>>> referenced by a.cpp:12 (/src/a.cpp:12)',
  ].join('\n');
  expect(parseCompileErrors(output, '/src/build')).toEqual([
    { path: '/my src/a.h', line: 3, column: 9, message: 'expected expression' },
    { path: '/src/b.cc', line: 7, column: 2, message: "'x.h' file not found" },
    { path: '/src/a.cpp', line: 12, column: 1, message: 'undefined symbol: helper(int)' },
  ]);
});

test.each([
  ['deb [arch=amd64] file:/mirror stable main', 'deb-src [arch=amd64] file:/mirror stable main'],
  ['# deb file:/old stable main', '# deb file:/old stable main'],
  ['deb file:/m s main\ndeb-src file:/m s main', 'deb-src file:/m s main\n'],
  ['Types: deb deb-src\nURIs: file:/mirror', 'Types: deb-src\nURIs: file:/mirror'],
])('the apt list %j asks for sources', (list, expected) => {
  expect(asSourceList(list)).toBe(expected);
});

test('each TableGen rule takes the definitions that were set last', () => {
  const lists = `set(LLVM_TARGET_DEFINITIONS A.td)
tablegen(LLVM AInfo.inc -gen-info
                        -wide=0)
set(sources A.cpp)
set(LLVM_TARGET_DEFINITIONS B.td)
tablegen(LLVM BCombine.inc -gen-combiner -combiners="Early")`;
  expect(tablegenRules(lists)).toEqual([
    { definitions: 'A.td', output: 'AInfo.inc', args: ['-gen-info', '-wide=0'] },
    { definitions: 'B.td', output: 'BCombine.inc', args: ['-gen-combiner', '-combiners=Early'] },
  ]);
});

test('only public headers with several users are precompiled', () => {
  const shared = ['llvm/IR/Value.h', 'llvm/Config/config.h', 'llvm/IR/Ops.def', 'Local.h'];
  const text = shared.map((header) => `#include "${header}"\n`).join('');
  expect(popularHeaders([text, text, `${text}#include "llvm/IR/Rare.h"\n`])).toEqual(['llvm/IR/Value.h']);
});
