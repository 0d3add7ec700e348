import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cacheDirectory } from '../../server/base/storage/cache';
import { faultline, isolateReport, temporaryFolder } from '../support/cli';

/** MSP430 is LLVM's smallest target. It gets a cache of its own, so that the other tests keep the plain llc. */
test('an instrumented llc puts heat on the code that stops it', { timeout: 20 * 60_000 }, async () => {
  const source = join(cacheDirectory(), 'toolchains/debian-llvm-19/source');
  const env = { FAULTLINE_CACHE: join(cacheDirectory(), 'back-end') };
  const prepare = ['prepare', '--source', source, '--install', '/usr/lib/llvm-19', '--libraries', 'MSP430', '--quiet'];
  expect(await faultline(prepare, { env })).toMatchObject({ exitCode: 0 });

  const cwd = temporaryFolder({
    'cold.ll': '; RUN: llc -mtriple=msp430 %s\ndefine coldcc i16 @rare(i16 %x) {\n  ret i16 %x\n}\n',
  });
  const { failure, steps, functions, spans } = await isolateReport(['cold.ll', '--budget', '0'], { cwd, env });
  expect(failure).toMatchObject({ kind: 'crash', summary: expect.stringContaining('calling convention') });
  expect(steps.filter(({ role }) => role === 'guilty').map(({ name }) => name)).toEqual(['msp430-isel']);
  const lowering = 'MSP430TargetLowering::LowerFormalArguments';
  expect(failure.stack[0]).toMatchObject({ function: lowering, path: expect.stringMatching(/ISelLowering\.cpp$/) });
  expect(functions.slice(0, 3).map(({ name }) => name)).toContain(lowering);
  expect(spans.slice(0, 5).map((span) => span.function)).toContain(lowering);
});
