import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { perform } from '../../server/operations';
import { isolateReport, projectRoot } from '../support/cli';
import { recordingHost } from '../support/tiny-llvm';

const isolateExample = (name) => isolateReport([join('examples', name), '--compiler', 'gcc']);
const guiltyIn = ({ steps }) => steps.filter(({ role }) => role === 'guilty').map(({ name }) => name);

test('a crash gets heat in the pass that asserts', async () => {
  const report = await isolateExample('gcc-crash.c');
  expect(report.toolchain.libraries).toEqual(['cc1']);
  expect(guiltyIn(report)).toContain('tree-cdce');
  expect(report.files[0].path).toBe('gcc/tree-call-cdce.cc');
  expect(report.failure.stack.map((frame) => frame.function)).toContain('gen_conditions_for_pow_int_base');
});

test('wrong code gets heat in the function that makes the rotation', async () => {
  const report = await isolateExample('gcc-wrong-code.c');
  expect(guiltyIn(report)).toContain('tree-forwprop1');
  expect(report.functions.slice(0, 3).map(({ name }) => name)).toContain('simplify_rotate');
});

test.each(['user', 'model'] as const)('a fix that the %s asks about is built and checked', async (asker) => {
  const [{ sourceRoot }] = await perform('preparedToolchains', null, recordingHost());
  const path = join(sourceRoot, 'gcc/tree-call-cdce.cc');
  const original = readFileSync(path, 'latin1');
  onTestFinished(() => writeFileSync(path, original, 'latin1'));
  // The comment makes each asker's edit need a build of its own.
  const narrower = `if (bit_sz != 8 && bit_sz != 16 && bit_sz != MAX_BASE_INT_BIT_SIZE) /* ${asker} */`;
  writeFileSync(path, original.replace('if (bit_sz > MAX_BASE_INT_BIT_SIZE)', narrower), 'latin1');

  const host = {
    ...recordingHost(),
    bounds: asker === 'model' ? { folders: [projectRoot], programs: false } : undefined,
  };
  const source = { path: join(projectRoot, 'examples/gcc-crash.c') };
  const result = await perform('checkFix', { source, compiler: 'gcc', lit: false }, host, asker);
  expect(result).toMatchObject({ fixed: true, changedFiles: ['gcc/tree-call-cdce.cc'] });
});
