import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { sourcesDefining } from '../../../server/components/llvm/build/build-tools';
import { chooseLibraries, isRanked, librariesOf } from '../../../server/components/llvm/build/libraries';
import { assertingTogether, releaseLayoutFlags } from '../../../server/components/llvm/build/release-layout';
import { backEnd } from '../../../server/components/llvm-codegen/component';
import { middleEnd } from '../../../server/components/llvm-opt/component';
import { includersOf } from '../../../server/toolchain/build/includers';
import { projectRoot, temporaryFolder } from '../../support/cli';

const components = [middleEnd, backEnd];
const tiny = join(projectRoot, 'test/fixtures/tiny-llvm');

test.each([
  [undefined, [], ['IR', 'Analysis', 'InstCombine', 'Scalar']],
  [['instcombine'], ['IR'], ['IR', 'InstCombine']],
  [['Transforms'], [], ['InstCombine', 'Scalar']],
  [['Transforms/Scalar/', 'LLVMCore'], [], ['IR', 'Scalar']],
  [['ScalarOpts'], [], ['Scalar']],
])('asking for %j after %j gives %j', (libraries, prepared, expected) => {
  expect(chooseLibraries({ libraries }, prepared, librariesOf(tiny, components), tiny).map(({ name }) => name)).toEqual(
    expected,
  );
});

test('a back end is the code generator and a target', () => {
  const folders = ['IR', 'CodeGen', 'Target/X86', 'Target/RISCV'];
  const root = temporaryFolder(Object.fromEntries(folders.map((folder) => [`llvm/lib/${folder}/CMakeLists.txt`, ''])));
  const choose = (backend: string[]) =>
    chooseLibraries({ backend }, [], librariesOf(root, components), root).map(({ name }) => name);
  expect([choose([]), choose(['riscv'])]).toEqual([
    ['IR', 'CodeGen', 'X86'],
    ['IR', 'CodeGen', 'RISCV'],
  ]);
  expect(() => choose(['Z80'])).toThrow('There is no target "Z80". The choices are: RISCV, X86.');
});

test('a further row brings its own libraries, which are ranked and instrumented on request', () => {
  const toolFolder = 'mlir/tools/mlir-opt';
  const mlir = {
    name: 'mlir',
    tool: 'mlir-opt',
    sourceFolders: ['mlir/lib', toolFolder],
    libraryFolders: ['mlir/lib/Dialect/*'],
    toolFolder,
  };
  const all = [...components, mlir];
  const root = temporaryFolder({ 'llvm/lib/IR/CMakeLists.txt': '', 'mlir/lib/Dialect/SCF/CMakeLists.txt': '' });
  const choose = (libraries?: string[]) => chooseLibraries({ libraries }, [], librariesOf(root, all), root);
  expect(choose()).toMatchObject([{ name: 'IR' }]);
  expect(choose(['dialect/scf'])).toEqual([{ name: 'SCF', folder: 'mlir/lib/Dialect/SCF', component: mlir }]);
  expect(['mlir/lib/a.cpp', `${toolFolder}/a.cpp`].map((path) => isRanked(path, all))).toEqual([true, false]);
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

test('the passes that hand each other a Statistic gain assertions together', () => {
  const transforms = 'llvm/lib/Transforms';
  expect(assertingTogether([`${transforms}/IPO/SCCP.cpp`])).toEqual(
    expect.arrayContaining([`${transforms}/Utils/SCCPSolver.cpp`, `${transforms}/Scalar/SCCP.cpp`]),
  );
  expect(assertingTogether([`${transforms}/Scalar/GVN.cpp`])).toEqual([]);
});

test('a class that crosses libraries keeps its release layout and its lines, where this LLVM has it', async () => {
  const header = 'llvm/include/llvm/Transforms/Utils/Local.h';
  const text =
    '#ifndef NDEBUG\nvoid dump();\n#endif\n#ifndef NDEBUG\n  /// Why.\n  std::optional<unsigned> Opcode;\n#endif\n';
  const flagsFor = async (content: string) => {
    const directory = temporaryFolder({ [header]: content });
    return {
      directory,
      flags: await releaseLayoutFlags({ name: 'middle-end' }, { directory, recipe: { sourceRoot: directory } }),
    };
  };
  const { directory, flags } = await flagsFor(text);
  expect(flags[0]).toBe('-ivfsoverlay');
  expect(readFileSync(join(directory, 'generated/layout', header), 'utf8')).toBe(
    text.replace('#ifndef NDEBUG\n  ///', '#if 0\n  ///'),
  );
  expect((await flagsFor('#ifndef NDEBUG\nvoid dump();\n#endif\n')).flags).toEqual([]);
});
