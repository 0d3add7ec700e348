import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { perform } from '../../server/operations';
import { withSession } from '../../server/operations/session';
import { divideAssertion, divideCrash, divideFix, dividePass, preparedOnePass } from '../support/one-pass-llvm';
import { recordingHost } from '../support/tiny-llvm';

test("a model's patch is built, run and tested in the sandbox", async () => {
  const { folder, source, edit } = await preparedOnePass();
  const path = `llvm/${dividePass}`;
  const original = readFileSync(join(source, path), 'utf8');
  const request = { source: { name: 'crash.ll', text: divideCrash }, budget: 0, variants: 0, lit: true };
  const check = (replacement: string, noSandbox: boolean) => {
    const patched = { [path]: `#include <stdio.h>\n${original.replace(divideAssertion, replacement)}` };
    return perform('checkFix', { ...request, patched }, { ...recordingHost(), noSandbox });
  };

  writeFileSync(join(folder, 'private.h'), 'TOPSECRET;');
  const including = `\n#include "${folder}/private.h"\n`;
  expect(JSON.stringify((await check(including, false)).compileErrors)).toMatch(/private.h.*(not found|denied)/);
  expect(JSON.stringify((await check(including, true)).compileErrors)).toContain('TOPSECRET');

  const marker = join(folder, 'written');
  const writing = `fopen("${marker}", "w"); ${divideFix}`;
  expect(await check(writing, false)).toMatchObject({ fixed: true, lit: { total: 2, newFailures: [] } });
  expect(existsSync(marker)).toBe(false);
  await check(writing, true);
  expect(existsSync(marker)).toBe(true);

  // An agent edits the checkout itself.
  edit(dividePass, divideAssertion, including);
  const { compileErrors } = await perform('checkFix', request, recordingHost(), 'model');
  expect(JSON.stringify(compileErrors)).toMatch(/private.h.*(not found|denied)/);
});

test("make, which builds a model's edit to GCC, starts its commands in the sandbox", async () => {
  const printed = await withSession({}, recordingHost(), ({ runner, scratch }) =>
    runner.output({
      file: 'make',
      args: ['-f', scratch.store('all:\n\t@echo made\n', '.mk')],
      access: { role: 'build' },
    }),
  );
  expect(printed).toBe('made\n');
});
