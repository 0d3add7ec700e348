import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, normalize } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { withSession } from '../../server/operations/session';
import { floorIndex } from '../../server/toolchain/coverage/binary/columns';
import { Elf } from '../../server/toolchain/coverage/binary/elf';
import { readLineTable } from '../../server/toolchain/coverage/binary/line-table';
import {
  coverageCompileFlags,
  coverageLinkFlags,
  runtimeCompileFlags,
  runtimeSource,
} from '../../server/toolchain/coverage/flags';
import { openProbe } from '../../server/toolchain/coverage/probes';
import type { Probe, ProbedRun, ProbeRequest, StackFrame } from '../../server/toolchain/coverage/types';
import { writeBlockMap } from '../../server/toolchain/coverage/write-block-map';
import { projectRoot } from '../support/cli';

const sourceRoot = join(projectRoot, 'test/fixtures/tiny-llvm');
const host = { signal: new AbortController().signal, progress() {}, log() {} };
const places = (frames: StackFrame[]) => frames.map((frame) => `${frame.function}:${frame.line}`);

describe.each([
  { name: 'this machine', flags: [], emulator: '' },
  {
    name: 'AArch64, with signed return addresses',
    flags: ['--target=aarch64-linux-gnu', '-mbranch-protection=standard'],
    emulator: 'qemu-aarch64 -cpu max,pauth-impdef=on -L /usr/aarch64-linux-gnu',
  },
])('a compiler that runs on $name', ({ flags, emulator }) => {
  const build = mkdtempSync(join(tmpdir(), 'faultline-test-'));
  const [executable, launcher, mapFile] = [join(build, 'bin/opt'), join(build, 'launcher'), join(build, 'opt.map')];

  beforeAll(async () => {
    const runtime = join(build, 'runtime.o');
    await execa('clang-19', [...flags, ...runtimeCompileFlags, '-c', runtimeSource, '-o', runtime]);
    await execa('cmake', [
      ...['-GNinja', '-S', join(sourceRoot, 'llvm'), '-B', build],
      ...['-DCMAKE_CXX_COMPILER=clang++-19', '-DCMAKE_CXX_COMPILER_FORCED=ON'],
      `-DCMAKE_CXX_FLAGS=${[...flags, ...coverageCompileFlags].join(' ')}`,
      `-DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=lld -fno-sanitize-link-runtime ${[...coverageLinkFlags(), runtime].join(' ')}`,
    ]);
    await execa('ninja', ['-C', build, '-j2']);
    writeFileSync(launcher, `#!/bin/sh\nexec ${emulator} '${executable}' "$@"\n`, { mode: 0o755 });
    const request = { executable, sourceRoot, mapFile, include: () => true };
    await withSession({}, host, ({ runner }) => writeBlockMap(request, runner));
  });
  afterAll(() => rmSync(build, { recursive: true }));

  type Run = (number: number, request: ProbeRequest) => Promise<ProbedRun>;
  const withProbe = (work: (run: Run, probe: Probe) => Promise<void>) =>
    withSession({}, host, async (session) => {
      const probe = (await openProbe({ instrumentation: { kind: 'blocks', mapFile } }, session))!;
      const limits = { seconds: 60 };
      session.runner.sandbox.admit([executable]);
      await work((number, request) => probe.run({ file: launcher, args: [String(number)], limits }, request), probe);
    });

  test('has each branch inverted on demand, but for those of assertions', () =>
    withProbe(async (run, { map, noFlipsBecause }) => {
      expect(noFlipsBecause).toBeUndefined();
      const plain = await run(5, { coverage: true });
      expect(plain.process.stdout.toString()).toBe('260\n');
      const flipped: Record<number, string> = {};
      for (const flip of [...plain.coverage!.blocks].filter((block) => map.canFlip(block))) {
        flipped[map.locate(flip)!.line] = (await run(5, { flip })).process.stdout.toString();
      }
      // The first prints the number as if it were negative, and the second halves it as if it were even.
      expect(flipped).toEqual({ 7: '5\n260\n', 10: '120\n' });
    }));

  test('gives its stack at a watched function and at a crash', () =>
    withProbe(async (run) => {
      const watched = (await run(5, { watch: /isEven/ })).watched();
      expect(watched.map(({ frames }) => places(frames))).toEqual([['isEven:3', 'combine:10']]);
      const crash = await run(13, {});
      expect(crash.process.signal).toBe('SIGABRT');
      expect(places(crash.finalStack())).toEqual(['combine:5']);
    }));

  test('has the same line at each address for us as for llvm-symbolizer', async () => {
    const file = await open(executable);
    const elf = await Elf.read(file);
    const text = await elf.section('.text');
    const table = readLineTable((await elf.section('.debug_line')).data, text.address);
    await file.close();

    const addresses = Array.from(text.data, (_, offset) => text.address + offset);
    const ours = addresses.map((address) => {
      const row = floorIndex(table.addresses, address);
      return table.lines[row] ? `${normalize(table.paths[table.files[row]!]!)}:${table.lines[row]}` : '';
    });
    const { stdout } = await execa('llvm-symbolizer-19', [`--obj=${executable}`, '--output-style=JSON'], {
      input: addresses.join('\n'),
    });
    const theirs = stdout.split('\n').map((answer) => {
      const [{ FileName, Line }] = JSON.parse(answer).Symbol;
      return Line ? `${normalize(FileName)}:${Line}` : '';
    });
    expect(ours).toEqual(theirs);
    expect(new Set(ours).size).toBeGreaterThan(12);
  });
});
