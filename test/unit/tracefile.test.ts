import { expect, test } from 'vitest';
import { parseBacktrace } from '../../server/toolchain/coverage/lcov/gdb-replay';
import {
  countedLines,
  executedLines,
  splitRecords,
  tracedFunctions,
} from '../../server/toolchain/coverage/lcov/tracefile';

const tracefile = `TN:
SF:/src/a: b.cpp
FN:3,_Z1fv
FN:8,12,_Z1gv
FN:20,a: b.cpp:_ZL1hv
FNDA:1,_Z1fv
DA:3,10
DA:4,0
BRDA:3,0,0,1
end_of_record
SF:/src/empty.h
end_of_record
SF:/src/cut-short.cpp
DA:1,1`;

test('reads the lines and functions of each complete record', () => {
  const [first, second, ...rest] = splitRecords(Buffer.from(tracefile));
  expect([first!.file, second!.file, rest]).toEqual(['/src/a: b.cpp', '/src/empty.h', []]);
  expect(countedLines(first!.text).map(({ line }) => line)).toEqual([3, 4]);
  expect(executedLines(first!.text)).toEqual([{ line: 3, hit: 10 }]);
  expect(executedLines(second!.text)).toEqual([]);
  expect(tracedFunctions(first!.text)).toEqual([
    { mangledName: '_Z1fv', line: 3 },
    { mangledName: '_Z1gv', line: 8, endLine: 12 },
    { mangledName: '_ZL1hv', line: 20 },
  ]);
});

test('reads a backtrace with and without debug information', () => {
  const backtrace = `#0  0x00007ffff7e10fb2 in raise () from /lib/libc.so.6
#1  0x00005555555553d8 in (anonymous namespace)::Folder<int (*)(int)>::fold(llvm::Value*) const ()
#2  llvm::Pass::run (this=..., F=...) at /my src/Pass.cpp:44`;
  expect(parseBacktrace(backtrace)).toEqual([
    { name: 'Folder::fold' },
    { name: 'Pass::run', position: { file: '/my src/Pass.cpp', line: 44 } },
  ]);
});
