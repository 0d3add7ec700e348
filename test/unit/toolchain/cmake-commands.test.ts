import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  hasAssertions,
  parseCompileCommand,
  parseLinkCommand,
} from '../../../server/components/llvm/build/cmake/commands';
import { partsOf, type Graph } from '../../../server/components/llvm/build/cmake/graph';

test.each([
  ['/usr/bin/c++ -DA -o a.o -c a.cpp', [], '/usr/bin/c++'],
  ['ccache /usr/bin/clang++-19 -DA -o a.o -c a.cpp', ['ccache'], '/usr/bin/clang++-19'],
  ['CCACHE_CPP2=yes ccache g++ -DA -c a.cpp', ['env', 'CCACHE_CPP2=yes', 'ccache'], 'g++'],
  ['"/my tools/wrap" --fast "/my tools/clang++" -DA -c a.cpp', ['/my tools/wrap', '--fast'], '/my tools/clang++'],
  ['sccache /opt/bin/icpx -DA -c a.cpp', ['sccache'], '/opt/bin/icpx'],
])('finds the launcher and compiler of %s', (line, launcher, compiler) => {
  expect(parseCompileCommand(line, '/b')).toEqual({ launcher, compiler, flags: ['-DA'] });
});

test('keeps the flags that decide meaning and layout, and no others', () => {
  const line = String.raw`g++ -DNAME=\"x\" -I"/my src/include" -Iinclude -isystem /z -fno-lifetime-dse -O3 -g -Werror -flto
    -include CMakeFiles/cmake_pch.hxx -Xclang -include-pch -Xclang a.pch -fno-rtti -std=c++17 -MD -MF -Dfile -o a.o -c a.cpp`;
  expect(parseCompileCommand(line, '/b').flags).toEqual([
    ...['-DNAME="x"', '-I/my src/include', '-I/b/include', '-isystem/z', '-fno-rtti', '-std=c++17'],
  ]);
});

test('the last word on NDEBUG decides', () => {
  expect([[], ['-DNDEBUG'], ['-DNDEBUG', '-UNDEBUG']].map(hasAssertions)).toEqual([true, false, true]);
});

test('a link is followed through archives and shared libraries to its objects', () => {
  const edge = (output: string, command: string, file = '') => [`/b/${output}`, { command, file }] as const;
  const graph: Graph = new Map([
    edge('opt', String.raw`: && c++ -O3 main.o -o opt -Wl,-rpath,"\$ORIGIN/../lib:" libLLVM.so.19 -lm && :`),
    edge('libLLVM.so.19', ': && c++ -shared -o libLLVM.so.19 -Wl,--whole-archive core.a /usr/lib/libz.so && :'),
    edge('core.a', ': && cmake -E rm -f core.a && ar qc core.a value.o && ranlib core.a && :'),
    ...['main', 'value', 'unused'].map((name) => edge(`${name}.o`, 'c++ -c', `/s/llvm/${name}.cpp`)),
  ]);
  const { objects, external } = partsOf('/b/opt', graph, '/b', '/s');
  expect([[...objects.keys()], external]).toEqual([
    ['llvm/main.cpp', 'llvm/value.cpp'],
    ['-lm', '/usr/lib/libz.so'],
  ]);
});

test('any mix of words gives absolute paths and no output option', () => {
  const word = fc.constantFrom('c++', '-c', '-o', 'a.o', '-I', 'inc', '"a b.a"', '&&', '*', '#', '\\"', '-D', '$X');
  fc.assert(
    fc.property(fc.array(word), (words) => {
      expect(parseCompileCommand(words.join(' '), '/b').flags.filter((flag) => /^-o|^-I[^/]/.test(flag))).toEqual([]);
      expect(parseLinkCommand(words.join(' '), '/b/opt', '/b').files.filter((file) => file[0] !== '/')).toEqual([]);
    }),
  );
});
