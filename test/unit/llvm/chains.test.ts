import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Random } from '../../../server/base/random';
import { commandLines } from '../../../server/base/text/command-lines';
import { linkTimeFlags, ltoModeOf } from '../../../server/components/clang/flags';
import { passBeforeVerifier, stepsOfNamedPasses, withNamedPasses } from '../../../server/components/llvm/mir';
import { numberedFrom, pipelineSequence } from '../../../server/components/llvm/pass-sequence';
import { parsePipeline } from '../../../server/components/llvm/pipeline';
import { mirWitnesses } from '../../../server/components/llvm/witnesses';
import { irIn } from '../../../server/ir/mir';

test("a later stage runs just its own among a whole chain's steps", () => {
  const names = ['sroa', 'gvn', 'dce', 'licm'];
  const chosen = fc.subarray([...Array(12).keys()]);
  fc.assert(
    fc.property(fc.nat(8), chosen, (firstId, ids) => {
      const running = names.filter((_, at) => ids.includes(firstId + at));
      const { flags } = numberedFrom(firstId, pipelineSequence(parsePipeline(names.join())));
      expect(flags(ids)).toEqual(running.length > 0 ? [`-passes=${running.join()}`] : []);
    }),
    { seed: 1 },
  );
});

test.each([
  ['-O2', undefined],
  ['-flto', 'full'],
  ['-flto=auto', 'full'],
  ['-flto -flto=thin', 'thin'],
  ['-flto=thin -fno-lto', undefined],
])('%s asks for LTO: %s', (flags, mode) => expect(ltoModeOf(flags.split(' '))).toBe(mode));

test.each([
  ['-flto', '-O2'],
  ['-Os -flto -mllvm -unroll-count=2', '-O2'],
  ['-O1 -flto -Wl,--lto-O3', '-O3'],
  ['-Ofast -Wl,-mllvm,-a=1 -Xlinker -plugin-opt=-b', '-O3 -mllvm=-a=1 -mllvm=-b'],
])('the link of %s runs under %s', (flags, linkTime) => {
  expect(linkTimeFlags(flags.split(' ')).join(' ')).toBe(linkTime);
});

test('the passes that llc is given are steps, however they are spelt', () => {
  const flags = ['-run-pass', 'livevars', '-O1', '--run-pass=phi-node-elimination,machineverifier'];
  expect(stepsOfNamedPasses(flags, 5).map(({ id, name, required }) => [id, name, required])).toEqual([
    [5, 'livevars', false],
    [6, 'phi-node-elimination', false],
    [7, 'machineverifier', true],
  ]);
  expect(withNamedPasses(flags, [0, 2])).toEqual(['-run-pass=livevars,machineverifier', '-O1']);
  expect(withNamedPasses(flags, [])).toEqual(['-run-pass=none', '-O1']);
});

test('bad machine code is put down to the pass before the verifier', () => {
  const stderr = '\n# After Machine code sinking\n# Machine code for function f\n\n*** Bad machine code: Oh ***\n';
  expect(passBeforeVerifier(stderr)).toBe('Machine code sinking');
});

test('the IR in MIR is read without its margin', () => {
  const mir = '# RUN: llc\n--- |\n  target triple = "riscv64"\n\n  declare void @f()\n...\n---\nname: g\n';
  expect(irIn(mir)).toBe('target triple = "riscv64"\n\ndeclare void @f()\n');
});

test('a source with flags of its own is compiled by a command of its own', () => {
  const report = {
    reproducer: { name: 'issue.md', language: 'c', text: '' },
    command: { compiler: 'gcc', args: ['-O2'] },
    case: { fileName: 'a.c', otherSources: [{ name: 'b.c', args: ['-O0'] }] },
  };
  expect(commandLines(report)).toEqual(['gcc -O0 -c b.c -o b.o', 'gcc -O2 a.c b.o']);
});

test('each edit of MIR takes out one instruction', () => {
  const mir =
    'name: f\nstack:\n  - { id: 0 }\nbody: |\n  bb.0:\n    liveins: $edi\n    ; why\n    NOOP\n    RET64\n...\n';
  const edits = mirWitnesses(mir, 9, new Random(1)).map(({ variant }) => variant.input);
  expect(new Set(edits)).toEqual(new Set(['    NOOP\n', '    RET64\n'].map((line) => mir.replace(line, ''))));
});
