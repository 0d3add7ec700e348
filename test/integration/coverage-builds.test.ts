import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import type { Session } from '../../server/analysis/session';
import { wordsOf } from '../../server/base/diagnostics';
import { withSession } from '../../server/operations/session';
import { openProbe } from '../../server/toolchain/coverage/probes';
import type { Probe, ProbedRun, ProbeRequest } from '../../server/toolchain/coverage/types';
import type { Tool } from '../../server/toolchain/types';

const root = mkdtempSync(join(tmpdir(), 'coverage builds '));
const host = { signal: new AbortController().signal, progress() {}, log() {} };

beforeAll(() => void vi.stubEnv('FAULTLINE_CACHE', join(root, 'cache')));
afterAll(() => rmSync(root, { recursive: true }));

describe.each([
  {
    name: 'llvm-cov',
    kind: 'llvm-cov',
    compiler: 'clang++-19',
    flags: ['-fprofile-instr-generate', '-fcoverage-mapping'],
  },
  { name: 'gcov from gcc', kind: 'gcov', compiler: 'g++', flags: ['--coverage', '-g'] },
  { name: 'gcov from clang', kind: 'gcov', compiler: 'clang++-19', flags: ['--coverage'] },
] as const)('a build with $name', ({ name, kind, compiler, flags }) => {
  const sourceRoot = join(root, name);
  const buildDirectory = join(sourceRoot, 'build');
  const binaries = ['tool', 'libfold.so'].map((binary) => join(buildDirectory, binary));
  const tool: Tool = {
    path: binaries[0]!,
    assertions: true,
    instrumentation: { kind, binaries, buildDirectory, sourceRoot },
  };
  const allFiles = () => readdirSync(sourceRoot, { recursive: true });
  let builtFiles: unknown;

  beforeAll(() => {
    cpSync(join(__dirname, '../fixtures/coverage-build'), sourceRoot, { recursive: true });
    mkdirSync(buildDirectory);
    const compile = (...args: string[]) => execFileSync(compiler, [...flags, '-w', ...args], { cwd: buildDirectory });
    compile('-c', '-fPIC', '-I../llvm/include', '../llvm/lib/Fold.cpp', '../llvm/lib/Main.cpp');
    compile('-shared', 'Fold.o', '-o', 'libfold.so');
    compile('Main.o', binaries[1]!, '-o', 'tool');
    builtFiles = allFiles();
  });

  type Run = (action: string, request?: ProbeRequest, seconds?: number) => Promise<ProbedRun>;
  const withProbe = <T>(work: (run: Run, probe: Probe, session: Session) => Promise<T>) =>
    withSession({}, host, async (session) => {
      const probe = (await openProbe(tool, session))!;
      const run: Run = (action, request = { coverage: true }, seconds = 30) =>
        probe.run({ file: tool.path, args: [action], cwd: buildDirectory, limits: { seconds } }, request);
      return work(run, probe, session);
    });

  /** The covered lines that have a comment, by that comment. */
  function covered({ coverage }: ProbedRun, probe: Probe) {
    const entries = [...coverage!.blocks].flatMap((block, index) => {
      const { path, line, function: owner } = probe.map.locate(block)!;
      const comment = readFileSync(join(sourceRoot, path), 'utf8').split('\n')[line - 1]!.split('// ')[1];
      return comment ? [[comment, { path, function: owner.name, count: coverage!.counts[index] }] as const] : [];
    });
    return Object.fromEntries(entries);
  }

  test('counts the lines of each run apart, under the names of their functions', () =>
    withProbe(async (run, probe) => {
      const [folding, idle] = await Promise.all([run('fold'), run('nothing')]);
      const inFold = { path: 'llvm/lib/Fold.cpp', function: 'Folder::fold' };
      const inMain = { path: 'llvm/lib/Main.cpp', function: 'main', count: 1 };
      expect(folding.process.stdout.toString()).toBe('16\n');
      expect(covered(folding, probe)).toEqual({
        'in the lambda': { ...inFold, count: 6 },
        'in the loop': { ...inFold, count: 6 },
        'after the lambda': { ...inFold, count: 2 },
        folding: inMain,
        'at the end': inMain,
      });
      expect(covered(idle, probe)).toEqual({ 'at the end': inMain });
      const paths = new Set([...folding.coverage!.blocks].map((block) => probe.map.locate(block)!.path));
      expect([...paths]).toEqual(['llvm/lib/Fold.cpp', 'llvm/lib/Main.cpp']);
    }));

  test('keeps the coverage and the stack of a crash', () =>
    withProbe(async (run, probe) => {
      const crash = await run('assert');
      expect(crash.process).toMatchObject({ signal: 'SIGABRT', stderr: expect.stringContaining('value > 0') });
      expect(covered(crash, probe)['before the assertion']).toMatchObject({ function: 'checkPositive', count: 1 });
      expect(crash.finalStack().filter(({ path }) => path)).toMatchObject([
        { function: 'checkPositive', path: 'llvm/lib/Fold.cpp' },
        { function: 'main', path: 'llvm/lib/Main.cpp' },
      ]);
      expect(probe.diagnostics.map((it) => wordsOf(it))).toEqual([]);
    }));

  test('writes nothing into the build, with or without coverage', () =>
    withProbe(async (run, _, { runner }) => {
      expect(await run('fold', {})).toMatchObject({ process: { exitCode: 0, stderr: '' } });
      await runner.output({ file: tool.path, args: ['fold'], cwd: buildDirectory });
      await run('fold');
      expect(allFiles()).toEqual(builtFiles);
    }));

  // The rest does not depend on the format of the counters.
  if (name !== 'gcov from gcc') return;

  test('keeps the coverage of a stack overflow and of a hang', () =>
    withProbe(async (run, probe) => {
      const [overflow, hang] = await Promise.all([run('overflow'), run('spin', { coverage: true }, 0.3)]);
      expect(overflow.process.signal).toBe('SIGSEGV');
      expect(covered(overflow, probe)).toHaveProperty('in the recursion');
      expect(hang.process.stopped).toBe('time');
      expect(covered(hang, probe)).toHaveProperty('in the endless loop');
      expect(hang.sampled()[0]!.frames[0]).toMatchObject({ function: 'spin', path: 'llvm/lib/Main.cpp' });
    }));

  test("gives the first failure's stack even without coverage", () =>
    withProbe(async (run) => {
      const [innermost] = (await run('assert', {})).finalStack();
      expect(innermost).toMatchObject({ function: 'checkPositive', line: 21 });
      expect(allFiles()).toEqual(builtFiles);
    }));

  test('says so when coverage is lost', () =>
    withProbe(async (run, probe) => {
      expect((await run('vanish')).coverage).toBeUndefined();
      expect(probe.diagnostics.map((it) => wordsOf(it))).toEqual([
        expect.stringContaining('coverage of a run is missing'),
      ]);
    }));

  test('numbers the lines alike when the map is made again, and notices an edit since the build', async () => {
    const numbering = () =>
      withProbe(async (run, probe) => ({
        id: probe.map.id,
        blocks: (await run('fold')).coverage!.blocks,
        notes: probe.diagnostics.map((it) => wordsOf(it)),
      }));
    const first = await numbering();
    rmSync(join(root, 'cache'), { recursive: true });
    const later = new Date(Date.now() + 60_000);
    utimesSync(join(sourceRoot, 'llvm/lib/Fold.cpp'), later, later);
    expect(await numbering()).toEqual({ ...first, notes: [expect.stringContaining('older than llvm/lib/Fold.cpp')] });
  });

  test('names the cause when the notes files or the tool are gone', async () => {
    for (const notes of ['Fold.gcno', 'Main.gcno']) rmSync(join(buildDirectory, notes));
    await expect(withProbe((run) => run('fold'))).rejects.toThrow(/\.gcno files .* are missing/);
    rmSync(tool.path);
    await expect(withProbe((run) => run('fold'))).rejects.toThrow(/has lost .*tool/);
  });
});
