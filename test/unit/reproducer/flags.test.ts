import { expect, test } from 'vitest';
import type { CompilerName } from '../../../server/base/protocol/report';
import { splitWords } from '../../../server/base/text/shell-words';
import { safeFlags } from '../../../server/input/flags';

function screened(command: string): string[] {
  const [compiler, ...args] = splitWords(command);
  return safeFlags(compiler as CompilerName, args);
}

test.each([
  'opt -passes=gvn --passes=sroa -p licm -O2 -loop-reduce -verify-each',
  'opt -mtriple x86_64-- -force-vector-width 4 -slp-threshold -9 -opt-bisect-limit=3',
  'opt -enable-load-pre -enable-vplan-native-path -passes=print<scalar-evolution>,loop-load-elim',
  'llc -O0 -mattr=+avx,-sse4a -mcpu skylake -optimize-regalloc -verify-machineinstrs',
  'clang -O2 -mllvm -enable-gvn-sink -mllvm -inline-threshold -mllvm 9 -Xclang -disable-O0-optnone',
  'clang -std=c11 --target=aarch64-linux-gnu -target arm -D X -DPATH=/a/b -g -w -lm -Wp,-DX=1',
  'clang -cc1 -triple x86_64 -target-feature -sse -pic-level 2 -O2 -mllvm -enable-newgvn',
  'gcc -Os -fno-tree-dce --param max-unroll-times=2 --param=a=1 -fdisable-tree-fre1 -fdbg-cnt=dce:1 -fchecking',
])('keeps %s', (command) => {
  expect(screened(command)).toEqual(splitWords(command).slice(1));
});

test.each([
  'opt -S -O2 -o out.ll a.ll',
  'opt -O2 -o=out.ll -disable-output - -f',
  'opt -O2 --o - -pass-remarks-output r.yaml -info-output-file=x -ir-dump-directory d -time-trace',
  'opt -O2 -print-after-all -debug-only=gvn -stats -option-of-the-future=/tmp/x -another=%t.x',
  'llc -O2 -filetype=obj -filetype obj -split-dwarf-output=a.dwo',
  'clang -O2 -c -S -E -emit-llvm -oout -x c a.c -MD -MF a.d -MJa.json -save-temps=obj -ftime-trace=t --output=x',
  'clang -O2 -mllvm -info-output-file -mllvm x -mllvm=-print-on-crash-path=x -mllvm -stats',
  'clang -O2 -Xclang -dependency-file -Xclang x -Xclang -mllvm -Xclang -ir-dump-directory=d -Xclang=-emit-obj',
  'clang -O2 -Wl,-Map=x -Wa,-al=x -Wp,-MD,x -Xlinker -o -Xlinker x -fuse-ld=lld -fmodules --sysroot /x',
  'gcc -O2 -fdump-tree-all=x -fopt-info-vec=x -da -aux-info x -dumpdir d --dumpbase x -fstack-usage --coverage',
  'gcc -O2 --wrap=x --warn-l,-Map=x -fcompare-debug=-fplugin=p.so -fprofile-generate=/tmp/x',
])('leaves only -O2 of %s', (command) => {
  expect(screened(command)).toEqual(['-O2']);
});

test.each([
  'opt -load p.so',
  'opt --load-pass-plugin=p.so',
  'opt -exec-on-ir-change=x',
  'opt -print-changed=diff -print-changed-diff-path=x',
  'opt -passes=function(view-cfg)',
  'opt -p dot-cfg',
  'opt @flags',
  'opt -mtriple @flags',
  'llc -view-isel-dags',
  'clang -fplugin=p.so',
  'clang -fpass-plugin=p.so',
  'clang -Xclang -load -Xclang p.so',
  'clang -Xclang=-load',
  'clang -mllvm -load=p.so',
  'clang -mllvm=@flags',
  'clang -Xclang -mllvm -Xclang -load=p.so',
  'clang -Xarch_host -fplugin=p.so',
  'clang -Wp,-load,p.so',
  'clang -D -fplugin=p.so',
  'clang -fuse-ld=./ld',
  'clang --ld-path=ld',
  'clang --config x.cfg',
  'clang -cc1 -load p.so',
  'clang -cc1 -target-feature -load',
  'gcc -B.',
  'gcc -specs=x',
  'gcc -wrapper gdb',
  'gcc --plugin=p.so',
  'gcc -fmodule-mapper=|x',
  'gcc -Wl,-plugin,p.so',
  'gcc -Wl,@flags',
])('refuses %s', (command) => {
  expect(() => screened(command)).toThrow(
    expect.objectContaining({ kind: 'bad-input', message: expect.stringMatching(/^Refusing/) }),
  );
});
