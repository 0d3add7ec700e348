import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { readCandidates } from '../../server/input';
import { olderIr } from '../../server/ir/older';
import { faultline, isolateReport, projectRoot, temporaryFolder } from '../support/cli';
import { aliveReport, aliveSamples, newerLines } from '../support/newer-inputs';

const crashing = readFileSync(join(projectRoot, 'examples/crash.ll'), 'utf8').replace(/^;.*\n/gm, '');
const harmless = 'define i8 @f(i8 %x) {\n  ret i8 %x\n}\n';
const fence = (text: string) => `\`\`\`\n${text}\`\`\`\n`;

const argumentsFor = (text: string) => [join(temporaryFolder({ 'issue.md': text }), 'issue.md'), '--budget', '0'];
const isolate = (text: string) => isolateReport(argumentsFor(text));
const refused = (text: string, ...flags: string[]) => faultline(['isolate', ...argumentsFor(text), ...flags]);
const complaintAbout = async (input: string | Buffer) =>
  (await execa('opt-19', ['-disable-output'], { input, reject: false })).stderr;

test.each(aliveSamples)("opt reads what is rebuilt from Alive2's output: $name", async ({ printed }) => {
  const [candidate] = await readCandidates({ source: { name: 'clipboard', text: aliveReport(printed) } });
  expect(await complaintAbout(candidate!.content)).toBe('');
});

test("newer IR is respelled, one of opt's complaints at a time", async () => {
  let ir = newerLines.map(([newer]) => newer).join('\n');
  for (let complaint = await complaintAbout(ir); complaint; complaint = await complaintAbout(ir)) {
    const older = olderIr(ir, complaint);
    expect(older, complaint).toBeDefined();
    ir = older!.ir;
  }
  expect(ir.split('\n')).toEqual(newerLines.map(([newer, older = newer]) => older));
});

test('the pass in the title is tried first, on IR that had to be respelled', async () => {
  const newer = crashing.replace('()', '(ptr captures(none) %unused)');
  const report = await isolate(`# [InstCombine] Assertion on a sum\n\n${fence(newer)}`);
  expect(report.command.args).toEqual(['-passes=instcombine<no-verify-fixpoint>']);
  expect(report.reproducer.text).toContain('ptr nocapture %unused');
  expect(report.notes).toContainEqual(expect.stringContaining('captures(none) as nocapture'));
});

const unselectable =
  'declare void @llvm.aarch64.clrex()\ndefine void @other() {\n  call void @llvm.aarch64.clrex()\n  ret void\n}\n';
const twoCrashes = `${fence(crashing + unselectable)}\n\`opt -passes=instcombine -newer-option=1\`\n\`llc -mtriple=x86_64\`\n`;

test('the quoted failure is preferred to one that comes first', async () => {
  const report = await isolate(`${twoCrashes}\nLLVM ERROR: Cannot select: intrinsic %llvm.aarch64.clrex\n`);
  expect(report.command.compiler).toBe('llc');
});

test('another failure than the quoted one is taken, and called that', async () => {
  const { notes } = await isolate(`${twoCrashes}\nLLVM ERROR: out of registers\n`);
  expect(notes).toContainEqual(expect.stringMatching(/reports a crash \(out of registers\), which does not show/));
  expect(notes).toContainEqual(expect.stringContaining('-newer-option=1 left out'));
});

test('a crash that does not show is the answer, whatever the output is like', async () => {
  expect(await refused(`# Crash\n${fence(harmless)}\`opt -passes=instcombine\`\n`)).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining('the text reports a crash, and the compile succeeds'),
  });
});

test('no failure without an unknown option is no verdict, and your own is never dropped', async () => {
  const issue = `# Crash\n${fence(harmless)}\`opt -passes=instcombine -newer-option=1\`\n`;
  expect(await refused(issue)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('says nothing of') });
  const own = await refused(fence(crashing), '--', '-passes=instcombine', '-newer-option=1');
  expect(own).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Unknown command line argument') });
});

test("an error names the line of the user's own file", async () => {
  const { stderr } = await refused(`# Crash\n\nSee:\n${fence(harmless.replace('ret i8', 'ret i9'))}`);
  expect(stderr).toContain('issue.md:6:');
});

test("C for a target without its headers gets the compiler's own, or says which one it lacks", async () => {
  const issue = (header: string) =>
    `# Crash\n${fence(`#include <${header}>\nint f(void) { __builtin_trap(); }\n`)}\`clang --target=mips64-linux-gnu -O1 a.c\`\n`;
  expect((await refused(issue('stdint.h'))).stderr).toMatch(/the compile succeeds|No failure shows/);
  expect((await refused(issue('stdio.h'))).stderr).toContain(
    'needs stdio.h, and this machine has none for that target',
  );
});
