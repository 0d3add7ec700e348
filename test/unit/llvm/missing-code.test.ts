import { expect, test } from 'vitest';
import { libraryOfCrash, missingCode } from '../../../server/components/llvm/missing-code';
import { architectureOf, targetOf } from '../../../server/components/llvm/versions/targets';
import { temporaryFolder } from '../../support/cli';

test.each([
  ['target triple = "riscv64-unknown-linux-gnu"', [], 'RISCV'],
  ['target triple = "x86_64-pc-linux-gnu"', ['-mtriple', 'arm64-apple-macosx'], 'AArch64'],
  ['target triple = "x86_64-pc-linux-gnu"', ['-march=thumb'], 'ARM'],
  ['', ['--mtriple=i686--'], 'X86'],
  ['', ['-mtriple=mips64el'], 'Mips'],
])('%s with %j is for %s', (ir, flags, target) => {
  expect(targetOf(architectureOf(ir, flags))).toBe(target);
});

test.each([
  ["opt: /src/llvm/lib/Transforms/Utils/Local.cpp:10: void f(): Assertion `I' failed.", ['Utils']],
  ['Bad\nUNREACHABLE executed at /src/llvm/lib/CodeGen/SelectionDAG/DAGCombiner.cpp:7!', ['CodeGen']],
  ["llc: /src/llvm/lib/Target/RISCV/GISel/RISCVCallLowering.cpp:3: f(): Assertion `x' failed.", ['RISCV']],
  ["opt: /src/llvm/include/llvm/ADT/APInt.h:10: void f(): Assertion `I' failed.", []],
])('%s lies in %j', (stderr, libraries) => {
  expect(libraryOfCrash(stderr)).toEqual(libraries);
});

test('only what is lacking, and would give the tool heat, is asked for', () => {
  const folders = ['IR', 'Transforms/Scalar', 'CodeGen', 'Target/X86', 'Target/RISCV'];
  const sourceRoot = temporaryFolder(Object.fromEntries(folders.map((it) => [`llvm/lib/${it}/CMakeLists.txt`, ''])));
  const lacking = (tool, wanted, libraries) => missingCode(tool, wanted, { sourceRoot, libraries });

  expect(lacking('llc', ['CodeGen', 'RISCV'], ['IR'])).toEqual({ libraries: [], backend: ['RISCV'] });
  expect(lacking('llc', ['CodeGen', 'X86', 'Scalar'], ['CodeGen', 'X86'])).toEqual({
    libraries: ['Scalar'],
    backend: [],
  });
  expect(lacking('opt', ['RISCV', 'Support', 'IR'], ['IR'])).toEqual({ libraries: [], backend: [] });
});
