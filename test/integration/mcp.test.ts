import { readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { projectRoot, temporaryFolder } from '../support/cli';
import { connect } from '../support/mcp';
import { divideAssertion, divideCrash, divideFix, dividePass, preparedOnePass } from '../support/one-pass-llvm';

const example = (name: string) => readFileSync(join(projectRoot, 'examples', name), 'utf8');
const returning = (body: string) => `define i8 @f(i8 %x) {\n  %r = ${body}\n  ret i8 %r\n}\n`;
const toolchain = 'debian-llvm-19';
const refusal = (pattern: RegExp) => ({ isError: true, text: expect.stringMatching(pattern) });

test('a model isolates, reads, judges, runs and reduces on real LLVM, and can cancel', async () => {
  const scratch = temporaryFolder();
  const workspace = temporaryFolder({ 'wrong.ll': example('wrong-fold.ll') });
  const { client, call } = await connect(workspace, [], { TMPDIR: scratch });
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['isolate', 'reduce', 'check_fix', 'langref']));
  expect(await call('suspect_lines')).toMatchObject(refusal(/Call isolate first/));
  await expect(call('no_such_tool')).rejects.toMatchObject({ code: -32602 });

  const cancel = new AbortController();
  const whenWorking = { signal: cancel.signal, onprogress: () => cancel.abort() };
  await expect(call('isolate', { path: 'wrong.ll', toolchain }, whenWorking)).rejects.toThrow(/abort/i);

  // This program has a main, which a model may not run: its IR is judged.
  const stages = [];
  const onprogress = ({ message }) => stages.push(message);
  const isolated = await call('isolate', { path: 'wrong.ll', budget: 0, toolchain }, { onprogress });
  expect(isolated.data, isolated.text).toMatchObject({ result: 1, guiltyPasses: ['instcombine'] });
  expect(isolated.text, isolated.text).toContain('simplifyIRemMulShl');
  expect(stages.length).toBeGreaterThan(0);
  expect(readdirSync(scratch)).toEqual([]);

  const [{ name, path, line }] = isolated.data.functions;
  const { text: listing } = await call('suspect_lines', { function: name });
  expect(listing).toMatch(/^> +\d+\| /m);
  const { data: read } = await call('read_source', { path, line, endLine: line });
  expect(listing).toContain(read.listing.trim());
  const find = read.listing.split('| ')[1];
  expect((await call('read_source', { path, find })).text).toContain(read.listing);

  const pair = { before: returning('mul i8 %x, 2'), toolchain, after: returning('shl nsw i8 %x, 1') };
  expect((await call('judge_ir', pair)).data).toMatchObject({
    verdict: 'wrong',
    counterexample: expect.stringContaining('poison'),
  });
  expect((await call('judge_ir', { ...pair, after: returning('shl i8 %x, 1') })).data.verdict).toMatch(/^(proved|no-)/);
  expect(await call('judge_ir', { ...pair, after: returning('shl i8 %y, 1') })).toMatchObject(refusal(/%y/));
  const calling = (result: string) =>
    `define internal i8 @g(i8 %x) {\nret i8 ${result}\n}\ndefine i8 @f() {\n%r = call i8 @g(i8 1)\nret i8 %r\n}\n`;
  const specialised = { before: calling('%x'), after: calling('1'), toolchain };
  expect((await call('judge_ir', specialised)).data.verdict).toBe('wrong');
  expect((await call('judge_ir', { ...specialised, scope: 'module' })).data.verdict).toBe('no-counterexample');

  const args = ['-passes=instcombine', '-o', join(workspace, 'out.ll')];
  expect((await call('run_tool', { tool: 'opt', text: pair.before, args, toolchain })).text).toContain('shl i8 %x, 1');
  const analysed = await call('run_tool', {
    tool: 'opt',
    text: pair.before,
    args: ['-passes=print<domtree>'],
    toolchain,
  });
  expect(analysed.data).toMatchObject({
    stdout: expect.stringMatching(/^; ModuleID/),
    stderr: expect.stringMatching(/^DominatorTree for function: f/),
  });
  expect(readdirSync(workspace)).toEqual(['wrong.ll']);
  expect((await call('langref', { words: ['srem'], toolchain })).text).toContain('remainder');
});

test('a model is not the user', async () => {
  const outside = temporaryFolder({ 'private.h': 'not for models', 'a.ll': returning('add i8 %x, 0') });
  const header = join(outside, 'private.h');
  const workspace = temporaryFolder({
    'fine.c': '#include <stddef.h>\n#include "fine.h"\nsize_t f(void) { return ANSWER; }\n',
    'fine.h': '#define ANSWER 4242\n',
    'linked.c': '#include "link.h"\nint f(void);\n',
    'nested.c': '#include "nested.h"\nint f(void);\n',
    'nested.h': `#include "${header}"\n`,
    'log.txt': '$ opt -passes=gvn link.ll\n',
  });
  symlinkSync(header, join(workspace, 'link.h'));
  symlinkSync(join(outside, 'a.ll'), join(workspace, 'link.ll'));
  const { call } = await connect(workspace);
  const text = returning('add i8 %x, 0');
  const clang = (input) => call('run_tool', { tool: 'clang', toolchain, ...input });
  let made = 0;
  const code = (first: string) => {
    const path = `${made++}.c`;
    writeFileSync(join(workspace, path), `${first}\nint f(void) { return 0; }\n`);
    return { path };
  };

  expect((await clang({ path: 'fine.c', args: ['-O1', '-emit-llvm'] })).text).toContain('ret i64 4242');
  expect(await call('isolate', { text, args: ['-load-pass-plugin=a.so'] })).toMatchObject(refusal(/Refusing -load/));
  expect(await call('isolate', { text, testScript: 'a.sh' })).toMatchObject(refusal(/testScript/));
  for (const path of [join(outside, 'a.ll'), 'link.ll', 'log.txt', 'nested.c']) {
    expect(await call('isolate', { path, toolchain }), path).toMatchObject(refusal(/Refusing to read/));
  }
  for (const input of [
    { path: 'linked.c' },
    { path: 'fine.c', args: [`-I${outside}`] },
    { path: 'fine.c', args: ['-include', header] },
    code(`#if __OPTIMIZE__\n# /* */ inc\\\nlude "${header}"\n#endif`),
    code(`#define NAME "${header}"\n#include NAME`),
    code(`#include <../..${header}>`),
    code(`#line 1 "${header}"`),
    code(`asm(".incbin \\"${header}\\"");`),
  ]) {
    expect(await clang(input), JSON.stringify(input)).toMatchObject(refusal(/^Refusing/));
  }
  expect(await call('read_source', { path: '../manifest.json', toolchain })).toMatchObject(refusal(/source root/));

  const marker = join(workspace, 'ran');
  const program = { text: `#include <stdio.h>\nint main(void) { fopen("${marker}", "w"); }\n`, args: ['-O1'] };
  const request = { ...program, compiler: 'clang', toolchain: 'stock-llvm-19' };
  expect(await call('isolate', request)).toMatchObject(refusal(/--allow-programs/));
  expect(readdirSync(workspace)).not.toContain('ran');
  const confined = await connect(workspace, ['--allow-programs']);
  expect(await confined.call('isolate', request)).toMatchObject(refusal(/sandbox denied the program writing/));
  expect(await confined.call('isolate', { ...request, noSandbox: true })).toMatchObject(refusal(/noSandbox/));
  expect(readdirSync(workspace)).not.toContain('ran');
  await (await connect(workspace, ['--allow-programs', '--no-sandbox'])).call('isolate', request);
  expect(readdirSync(workspace)).toContain('ran');
});

test('a model reduces a crash, has its edit checked, and gets a test for it', async () => {
  const { edit } = await preparedOnePass();
  const { call } = await connect(temporaryFolder());
  expect((await call('isolate', { text: divideCrash, budget: 0 })).text).toContain('rewriteDivision');
  const reduced = await call('reduce');
  expect(reduced.data?.text, reduced.text).toContain('udiv');
  expect(reduced.data.text).not.toContain('unused');

  expect((await call('check_fix')).data).toMatchObject({ fixed: false });
  edit(dividePass, divideAssertion, divideFix);
  expect((await call('check_fix')).data).toMatchObject({ fixed: true, changedFiles: [`llvm/${dividePass}`] });
  expect((await call('regression_test')).text).toMatch(/Transforms\/Divide[^]*CHECK.*udiv/);
});
