import { expect, test } from 'vitest';
import { readCrash } from '../../../server/components/llvm/crash';

const crashOf = (stderr, end = { signal: 'SIGABRT' }) =>
  readCrash({ stderr, stdout: Buffer.alloc(0), milliseconds: 1, ...end });
const assertion = (line, condition) =>
  `opt: /src/lib/Fold.cpp:${line}: void fold(int): Assertion \`${condition}' failed.\n`;
const inPass = (pass) =>
  `Stack dump:\n1.\tRunning pass "function(${pass})" on module "a"\n2.\tRunning pass "${pass}<x>" on function "f"\n`;

test('an assertion is the same failure after its line has moved, and another assertion is not', () => {
  const { signature, summary } = crashOf(assertion(10, 'A && "no A"'));
  expect(summary).toBe('Assertion failed at Fold.cpp:10: A && "no A"');
  expect(crashOf(assertion(12, 'A && "no A"')).signature).toBe(signature);
  expect(crashOf(assertion(10, 'B')).signature).not.toBe(signature);
});

test('a signal is told apart by the pass that it ends', () => {
  expect(crashOf(inPass('gvn'), { signal: 'SIGSEGV' }).signature).toBe('SIGSEGV in gvn');
  expect(crashOf(inPass('licm'), { signal: 'SIGSEGV' }).signature).toBe('SIGSEGV in licm');
});

test.each([
  ['loop(loop-idiom)', 'loop', 'loop-idiom'],
  ['loop-mssa(simple-loop-unswitch<nontrivial;trivial>)', 'loop-mssa', 'simple-loop-unswitch'],
  ['loop-mssa(licm<allowspeculation>,loop-rotate<header-duplication>)', 'loop-mssa', 'a loop pass'],
  ['cgscc(inline<only-mandatory>)', 'cgscc', 'inline'],
  ['cgscc(devirt<4>(inline,function-attrs))', 'cgscc', 'a CGSCC pass'],
  ['loop-vectorize<no-interleave-forced-only;>', 'loop-vectorize', 'loop-vectorize'],
])('a signal in %s is not blamed on a pass manager', (innermost, known, named) => {
  const dump = `Stack dump:\n1.\tRunning pass "cgscc(argpromotion)" on module "a"\n2.\tRunning pass "${innermost}" on function "f"\n`;
  expect(crashOf(dump, { signal: 'SIGSEGV' })).toMatchObject({
    signature: `SIGSEGV in ${known}`,
    summary: `The compiler died of SIGSEGV in ${named}.`,
  });
});

test("a verifier failure is known by its complaint, whatever the values' names", () => {
  const broken = (value) =>
    `Instruction does not dominate all uses!\n  ${value} = add i8 1, 2\nLLVM ERROR: Broken module found, compilation aborted!\n`;
  expect(crashOf(broken('%a'))!.cause).toBe('invalid-ir');
  expect(crashOf(broken('%a')).signature).toBe(crashOf(broken('%b')).signature);
});

test.each([
  ['Wrong return type!\n  ret void\n i32LLVM ERROR: Broken module found', 'Wrong return type!'],
  ['Wrong return type!\n  ret void\n ptrin function f\nLLVM ERROR: Broken function found', 'Wrong return type!'],
  ['Bad record\n#dbg_value(i8 0, !4)\nAnother\n  ret void\nLLVM ERROR: Broken module found', 'Bad record'],
  ['Loop %l: Trip multiple is 1\nA bare complaint\nLLVM ERROR: Broken module found', 'A bare complaint'],
  ['LLVM ERROR: Broken module found', 'the verifier rejects it'],
])('the complaint in %j is "%s"', (stderr, complaint) => {
  expect(crashOf(stderr, { signal: 'SIGABRT' }).summary).toBe(`The IR is left invalid: ${complaint}`);
});

test('an error message and a run that we stopped are no crashes', () => {
  expect(crashOf('opt: a.ll:1:1: error: expected top-level entity\n', { exitCode: 1 })).toBeUndefined();
  expect(crashOf('', { signal: 'SIGKILL', stopped: 'time' })).toBeUndefined();
});

test("the stack comes from the dump, without the crash handler's frames", () => {
  const dump = [
    '0  libLLVM.so 0x00007f01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) + 54',
    '1  libLLVM.so 0x00007f02',
    '2  libLLVM.so 0x00007f03 llvm::GVNPass::run(llvm::Function&) + 9',
    ' #3 0x00007f04 clang::Parser::ParseTopLevelDecl(bool) (/usr/lib/libclang-cpp.so+0x12)',
  ];
  expect(crashOf(dump.join('\n')).stack).toEqual([
    { function: 'GVNPass::run' },
    { function: 'Parser::ParseTopLevelDecl' },
  ]);
});
