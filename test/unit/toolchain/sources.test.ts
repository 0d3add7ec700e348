import { join } from 'node:path';
import { expect, test } from 'vitest';
import { includersOf } from '../../../server/toolchain/build/includers';
import { sourcesDefining } from '../../../server/toolchain/llvm/debug-definitions';
import { chooseLibraries, librariesOf } from '../../../server/toolchain/llvm/libraries';
import { projectRoot, temporaryFolder } from '../../support/cli';

const tiny = join(projectRoot, 'test/fixtures/tiny-llvm');

test.each([
  [undefined, [], ['IR', 'Analysis', 'InstCombine', 'Scalar']],
  [['instcombine'], ['IR'], ['IR', 'InstCombine']],
  [['Transforms'], [], ['InstCombine', 'Scalar']],
  [['Transforms/Scalar/', 'LLVMCore'], [], ['IR', 'Scalar']],
  [['ScalarOpts'], [], ['Scalar']],
])('asking for %j after %j gives %j', (libraries, prepared, expected) => {
  expect(chooseLibraries({ libraries }, prepared, librariesOf(tiny), tiny).map(({ name }) => name)).toEqual(expected);
});

test('a back end is the code generator and a target', () => {
  const folders = ['IR', 'CodeGen', 'Target/X86', 'Target/RISCV'];
  const root = temporaryFolder(Object.fromEntries(folders.map((folder) => [`llvm/lib/${folder}/CMakeLists.txt`, ''])));
  const choose = (backend: string[]) =>
    chooseLibraries({ backend }, [], librariesOf(root), root).map(({ name }) => name);
  expect([choose([]), choose(['riscv'])]).toEqual([
    ['IR', 'CodeGen', 'X86'],
    ['IR', 'CodeGen', 'RISCV'],
  ]);
  expect(() => choose(['Z80'])).toThrow('There is no target "Z80". The choices are: RISCV, X86.');
});

test('a header reaches the sources that include it, however indirectly', () => {
  const files = {
    'include/llvm/IR/Type.h': '#include "llvm/IR/Value.h"',
    'include/llvm/IR/Value.h': '#include "llvm/IR/Type.h"',
    'include/llvm/MC/Type.h': '',
    'lib/A/Local.h': '#  include <llvm/IR/Value.h>',
    'lib/A/Sub/a.cpp': '#include "../Local.h"',
    'lib/B/b.cpp': '#include "llvm/MC/Type.h"',
  };
  const includers = includersOf(temporaryFolder(files), Object.keys(files));
  expect(['include/llvm/IR/Type.h', 'lib/B/b.cpp'].map(includers)).toEqual([['lib/A/Sub/a.cpp'], ['lib/B/b.cpp']]);
});

test('a missing debug helper is traced to its definition, not to its callers', () => {
  const sources = ['llvm/lib/IR/Value.cpp', 'llvm/lib/Transforms/InstCombine/Combine.cpp'];
  const output = 'ld.lld: error: undefined symbol: llvm::Value::dump() const';
  expect(sourcesDefining(output, tiny, sources)).toEqual(['llvm/lib/IR/Value.cpp']);
});
