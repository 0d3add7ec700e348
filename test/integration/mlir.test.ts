import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { faultline, isolateReport, temporaryFolder } from '../support/cli';

const crash = readFileSync('examples/crash.mlir', 'utf8');
const body = crash.replace(/^\/\/.*\n/gm, '');
const stock = ['--toolchain', 'stock-llvm-19'];
const pipeline = 'builtin.module(func.func(cse,canonicalize{top-down=true}),symbol-dce)';
const run = (command, name, text, ...flags) =>
  faultline([command, name, ...stock, '--', ...flags], { cwd: temporaryFolder({ [name]: text }) });

test.each([
  ['a RUN line', 'a.mlir', crash, []],
  [
    'a pasted issue',
    'issue.md',
    `It dies of \`mlir-opt -pass-pipeline="${pipeline}" a.mlir\`:\n\n\`\`\`mlir\n${body}\`\`\`\n`,
    ['builtin.module', 'func.func'],
  ],
  ['a log', 'log.txt', `$ cat a.mlir\n${body}$ mlir-opt --canonicalize a.mlir\nFloating point exception\n`, []],
  [
    'a crash reproducer',
    'a.mlir',
    `${body}{-#\n  external_resources: {\n    mlir_reproducer: {\n      pipeline: "${pipeline}",\n      disable_threading: false,\n      verify_each: true\n    }\n  }\n#-}\n`,
    ['builtin.module', 'func.func'],
  ],
])('%s leads to the guilty pass', async (_, name, text, nesting) => {
  const { steps, failure, explanation } = await isolateReport([name, ...stock], {
    cwd: temporaryFolder({ [name]: text }),
  });
  expect(failure.summary).toContain('SIGFPE');
  expect(steps.slice(0, 2).map((step) => step.name)).toEqual(['parse', 'verify']);
  expect(steps.filter(({ role }) => role === 'guilty')).toMatchObject([{ name: 'canonicalize', nesting }]);
  expect(explanation.findings.at(-1).text).toContain('passes the verifier');
});

test('a crash of the verifier is a step of its own', async () => {
  const text = `func.func @f(%t: tensor<4x4xf32>, %i: tensor<i32>) {
  %r = tensor.gather %t[%i] gather_dims([1]) : (tensor<4x4xf32>, tensor<i32>) -> tensor<4x1xf32>
  return
}
`;
  expect((await run('isolate', 'a.mlir', text, '--cse')).stdout).toMatch(
    /The verifier crashes on .* GatherOp[^]*guilty +verify/,
  );
});

test('it is reduced to the operations and the pass that matter', async () => {
  const { stdout } = await run('reduce', 'a.mlir', crash);
  expect(stdout).toMatch(/^\/\/ RUN: mlir-opt --canonicalize %s\n[^]*scf\.forall/);
  expect(stdout).not.toContain('unrelated');
});

test.each([
  ['has no failure', body, ['--cse'], 3, /If the bug is wrong code: .* --test/],
  ['does not parse', 'func.func @f() {\n  return %missing : i32\n}\n', ['--cse'], 2, /a\.mlir:2:\d+: error/],
  ['asks for a plugin', `// RUN: mlir-opt --load-dialect-plugin=a.so %s\n${body}`, [], 2, /Refusing/],
])('an input that %s blames no pass', async (_, text, flags, exitCode, said) => {
  expect(await run('isolate', 'a.mlir', text, ...flags)).toMatchObject({
    exitCode,
    stderr: expect.stringMatching(said),
  });
});
