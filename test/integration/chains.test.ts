import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { debugCommand, stepDiff } from '../../server/operations/replay';
import { faultline, isolateReport, projectRoot, temporaryFolder } from '../support/cli';

const host = { signal: new AbortController().signal, progress() {}, log() {} };
const quickly = ['--budget', '0'];
const guilty = ({ steps }) => steps.find(({ role }) => role === 'guilty');
const place = (report) => `${guilty(report).nesting[0]}: ${guilty(report).name}`;
const rolesUnder = ({ steps }, heading) => new Set(steps.flatMap((it) => (it.nesting[0] === heading ? it.role : [])));
const diffOf = (report, { id }) => stepDiff({ report, step: id, options: {} }, host);
const fromReport = (command, report, ...more) => faultline([command, '-', ...more], { input: JSON.stringify(report) });

describe('a chain of tools', () => {
  const source = `char slots[8];
unsigned long spread(void) {
  unsigned long base = (unsigned long)slots;
  return (base << 2) + (base << 4);
}`;
  const issue = (...commands) => ({ input: `\`\`\`c\n${source}\n\`\`\`\n\n\`\`\`\n${commands.join('\n')}\n\`\`\`\n` });
  const frontEnd = 'clang -O0 -Xclang -disable-O0-optnone -S -emit-llvm spread.c';

  test('has one timeline, and the stage at fault gets the search and the heat', async () => {
    const pipe = issue(`${frontEnd} -o - | opt -passes=mem2reg | opt -passes=dce,instcombine -S | llc -O1`);
    const report = await isolateReport(['-', ...quickly], pipe);
    expect(place(report)).toBe('opt (command 3): instcombine');
    expect(report.steps.map(({ id }) => id)).toEqual([...report.steps.keys()]);
    expect(rolesUnder(report, 'opt (command 2)')).toEqual(new Set(['kept']));
    expect(rolesUnder(report, 'llc')).toEqual(new Set(['pruned']));
    expect(report.functions[0].name).toBe('tryFactorization');

    const promotion = report.steps.find(({ name }) => name === 'mem2reg');
    const { before, after } = await diffOf(report, promotion);
    expect([before.includes('alloca'), after.includes('alloca')]).toEqual([true, false]);
    const { stdout } = await fromReport('export', report, '--format', 'markdown');
    expect(stdout).toContain('| opt -passes=mem2reg -S | opt -passes=dce,instcombine -S | llc -O1');
  });

  test('names the later tool that refuses its flags, in a chain through files', async () => {
    const commands = issue(`${frontEnd} -o spread.ll`, 'opt -passes=nonesuch -S spread.ll');
    const { exitCode, stderr } = await faultline(['isolate', '-'], commands);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('opt refuses the output of clang')]);
  });
});

describe('several sources', () => {
  const files = {
    'driver.c': '#include <stdio.h>\n#include "lib/mix.h"\nint main(void) { printf("%02x\\n", mix(0xb5, 12)); }\n',
    'lib/mix.h': 'unsigned char mix(unsigned char, unsigned);\n',
    'lib/mix.c':
      '#include "mix.h"\nunsigned char mix(unsigned char b, unsigned n) { return (b << n) | (b >> (-n & 7)); }\n',
  };
  const stockGcc = ['--compiler', 'gcc', '--toolchain', 'stock-gcc-12'];

  test('are linked, and the miscompiled one is found, with its headers kept in the report', async () => {
    const report = await isolateReport(['driver.c', 'lib/mix.c', ...stockGcc, '--', '-O2', '-flto'], {
      cwd: temporaryFolder(files),
    });
    expect(place(report)).toBe('lib/mix.c: tree-forwprop1');
    expect(rolesUnder(report, 'driver.c')).toEqual(new Set(['pruned']));
    expect(report.notes.join('\n')).toMatch(/-flto is left out[^]*the compile of lib\/mix\.c/);
    expect(Object.keys(report.case.headers)).toEqual(['lib/mix.h']);
    expect((await diffOf(report, guilty(report))).after).toContain('r<<');
  });

  test("get no clean bill without GCC's -flto", async () => {
    const cwd = temporaryFolder({ 'fine.c': 'int one(void) { return 1; }\n' });
    const { exitCode, stderr } = await faultline(['isolate', 'fine.c', ...stockGcc, '--', '-O2', '-flto'], { cwd });
    expect([exitCode, stderr]).toEqual([3, expect.stringContaining('-flto is left out')]);
  });

  test('must all be sources', async () => {
    const { exitCode, stderr } = await faultline(['isolate', 'driver.c', 'lib/mix.h'], { cwd: temporaryFolder(files) });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining('lib/mix.h is not')]);
  });
});

describe('LTO', () => {
  // Neither file crashes InstCombine until the address reaches the shifts.
  const files = {
    'mixer.c': 'unsigned long mixed(unsigned long low, unsigned long high) { return (low << 3) + (high << 5); }\n',
    'user.c': `char table[16];
volatile unsigned long bucket;
unsigned long mixed(unsigned long, unsigned long);
int main(void) { bucket = mixed((unsigned long)table, (unsigned long)table); }
`,
  };
  const isolateWith = (flag) =>
    isolateReport(['mixer.c', 'user.c', ...quickly, '--', '-O2', flag], { cwd: temporaryFolder(files) });

  test('in full has steps and heat on the merged module', async () => {
    const report = await isolateWith('-flto');
    expect(place(report)).toBe('LTO: instcombine');
    expect(report.functions[0].name).toBe('tryFactorization');
    const link = report.steps.find(({ name }) => name === 'merge and internalise');
    expect((await diffOf(report, link)).after).toMatch(/^define internal .*@mixed/m);
  });

  test('when thin finds the module that imports, and a command to debug', async () => {
    const report = await isolateWith('-flto=thin');
    expect(place(report)).toBe('ThinLTO of user.c: instcombine');
    expect(rolesUnder(report, 'ThinLTO of mixer.c')).toEqual(new Set(['pruned']));
    expect(report.functions[0].name).toBe('tryFactorization');
    const { args } = await debugCommand({ report, options: {} }, host);
    expect(existsSync(args.at(-1))).toBe(true);
  });
});

describe('MIR', () => {
  const path = join(projectRoot, 'test/fixtures/flags.mir');
  const stock = ['--toolchain', 'stock-llvm-19'];

  test('under -run-pass has its named passes as steps, and is reduced', async () => {
    const report = await isolateReport([path, ...stock]);
    expect(report.steps.map(({ name, role }) => `${name} ${role}`)).toEqual([
      'machine-cse pruned',
      'x86-flags-copy-lowering guilty',
      'machine-sink pruned',
    ]);
    const { before, after } = await diffOf(report, report.steps[0]);
    expect([before, after]).toEqual([expect.stringContaining('SETCCr'), expect.stringContaining('SETCCr')]);
    const { stdout } = await fromReport('reduce', report);
    expect(stdout).toMatch(/^# RUN: llc -run-pass=x86-flags-copy-lowering -mtriple=x86_64-- %s -o -\n/);
    expect(stdout).toContain('$eflags = COPY undef');
    expect(stdout).not.toMatch(/unrelated|ADD64rr|source_filename/);
  });

  test('under -start-after has the rest of the pipeline', async () => {
    const report = await isolateReport([path, ...stock, '--', '-mtriple=x86_64--', '-start-after=finalize-isel']);
    expect(guilty(report).name).toBe('x86-flags-copy-lowering');
    expect(report.steps.map(({ name }) => name)).not.toContain('x86-isel');
  });

  const invalid = readFileSync(path, 'utf8').replace('$eax = COPY $edi', '$eax = COPY $ecx');
  test.each([
    ['is invalid', invalid, '-run-pass=machineverifier', 'undefined physical register'],
    ['comes with no place to start', readFileSync(path), '-O2', 'where to start'],
    ['is not yet allocated', readFileSync(path), '-start-before=machine-cp,1', 'virtual registers'],
  ])('that %s is no fault of llc', async (_, text, flag, message) => {
    const cwd = temporaryFolder({ 'given.mir': text });
    const args = ['isolate', 'given.mir', ...stock, '--', '-mtriple=x86_64--', flag];
    const { exitCode, stderr } = await faultline(args, { cwd });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining(message)]);
  });
});
