import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { faultline } from '../support/cli';
import { divideAssertion, divideCrash, divideFix, dividePass, preparedOnePass } from '../support/one-pass-llvm';
import { patchOf, says, scriptedModel, status } from '../support/scripted-model';

const path = `llvm/${dividePass}`;
const key = 'a-key-for-this-test-only';
const answer = 'an answer that no model may see';
const entry = {
  bug_id: '1',
  bug_type: 'crash',
  knowledge_cutoff: '2025-01-02T09:03:32Z',
  hints: { components: [answer] },
  patch: answer,
  tests: [{ commands: ['opt -passes=divide -S < %s'], tests: [{ test_name: 'f', test_body: divideCrash }] }],
};

test('of the patches that a model gives, only the right one is accepted, and the checkout is unchanged', async () => {
  const { folder, source, state } = await preparedOnePass();
  const before = state();
  writeFileSync(join(folder, '1.json'), JSON.stringify(entry));
  const repair = ({ baseUrl }, ...options: string[]) =>
    faultline(
      ['repair', '1.json', '--model', 'scripted', '--base-url', baseUrl, '--budget', '0', '--rounds', '9', ...options],
      {
        cwd: folder,
        env: { OPENAI_API_KEY: key },
      },
    );
  const saved = (name: string) => readFileSync(join(folder, name), 'utf8');

  const unasserted = 'Divisor = LLVMIsAConstantInt(Divisor) ? Divisor : LLVMConstNull(LLVMTypeOf(Divisor));';
  const script = [
    [says(`TOOL read_source ${JSON.stringify({ path, endLine: 2 })}`), '2| #include <llvm-c/Core.h>'],
    [
      says(`TOOL run_tool ${JSON.stringify({ tool: 'opt', text: divideCrash, args: ['-passes=divide'] })}`),
      'Assertion',
    ],
    [says(`<think>${patchOf(path, divideAssertion, divideFix)}</think>`), 'has no patch'],
    [says(patchOf(path, divideAssertion, divideFix), 'length'), 'cut off'],
    [says(patchOf('llvm/test/Transforms/Divide/by-two.ll', 'a', 'b')), 'may not be changed'],
    [says(patchOf(path, 'noSuchLine();', divideFix)), 'does not apply'],
    [says(patchOf(path, divideAssertion, 'undeclared();')), `\n${path}:7:1: error: use of undeclared`],
    [says(patchOf(path, divideAssertion, unasserted)), 'removes the failing assertion'],
  ];
  const right = says(patchOf(path, divideAssertion, `  ${divideFix}`));
  const model = await scriptedModel(...script.map(([step]) => step), right);
  const run = await repair(model, '-o', 'fixed.json', '--patch', 'fix.diff', '--knowledge-cutoff', '2024-06-01');
  expect(run.exitCode, run.stderr).toBe(0);
  const [first, ...feedback] = model.requests.map(({ messages }) => messages.at(-1).content);
  expect(first).toContain(divideAssertion);
  expect(feedback).toEqual(script.map(([, told]) => expect.stringContaining(told)));
  expect(model.requests.at(-1).messages.filter(({ content }) => !content)).toEqual([]);
  expect(model.requests[0]).toMatchObject({ model: 'scripted', authorization: `Bearer ${key}` });
  expect(JSON.parse(saved('fixed.json'))).toMatchObject({
    knowledge: [['base_model', '2024-06-01+0000']],
    build_count: 3,
    build_failure_count: 1,
    fast_check_count: 3,
    full_check_count: 1,
    fast_check_pass: true,
    full_check_pass: true,
    patch: expect.stringContaining(`+  ${divideFix}`),
  });
  expect(run.stdout).toMatch(/none of 2 regression tests[^]*Made by the language model scripted/);
  for (const secret of [key, answer]) expect(saved('fixed.json') + run.stdout + run.stderr).not.toContain(secret);
  await execa('git', ['apply', '--check', join(folder, 'fix.diff')], { cwd: source });

  const links = ['--method-url', 'https://example.com/a', '--model-url', 'https://example.com/b'];
  expect(JSON.parse((await faultline(['submission', 'fixed.json', ...links], { cwd: folder })).stdout)).toMatchObject({
    base_model_name: 'scripted',
    with_hint: false,
    fixes: [{ bug_id: '1', bug_type: 'crash', full_check_pass: true }],
  });

  const limited = await scriptedModel(says('I cannot help with that.'), status(429, { error: { message: key } }));
  expect(await repair(limited, '-o', 'failed.json')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringMatching(/Attempt 1: The reply has no patch[^]*limits the rate of requests \(429 \[key\]\)/),
  });
  expect(JSON.parse(saved('failed.json'))).toMatchObject({ full_check_pass: false, patch: '' });
  expect((await faultline(['submission', 'failed.json', ...links], { cwd: folder })).stderr).toContain(
    '--knowledge-cutoff',
  );
  expect(state()).toEqual(before);
});
