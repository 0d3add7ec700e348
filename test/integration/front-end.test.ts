import { join } from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { cacheDirectory } from '../../server/base/storage/cache';
import { faultline, isolateReport, temporaryFolder } from '../support/cli';

/** The preprocessor is clang's smallest library. It gets a cache of its own, so that the other tests keep the stock clang. */
const env = { FAULTLINE_CACHE: join(cacheDirectory(), 'front-end') };

beforeAll(async () => {
  const prepared = await faultline(['prepare', '--libraries', 'clangLex', '--yes', '--quiet'], { env });
  expect(prepared).toMatchObject({ exitCode: 0 });
}, 30 * 60_000);

const source = `int unrelated(int x) { return x + 1; }
#define STOP _Pragma("clang __debug assert")
struct Also { int unrelated; };
int f() { STOP return missing; }
`;
const options = () => ({ cwd: temporaryFolder({ 'a.cpp': source }), env });

test('an assertion of the preprocessor has heat, the declarations that it needs, and the libraries that are left', async () => {
  const { failure, steps, functions, explanation, notes } = await isolateReport(['a.cpp', '--budget', '20'], options());
  expect(failure.summary).toContain('This is an assertion!');
  expect(steps.filter(({ role }) => role === 'guilty' || role === 'preparing').map(({ name }) => name)).toEqual([
    'preprocess',
    expect.stringContaining('line 2: #define STOP'),
    'line 4: int f()',
  ]);
  expect(functions[0]).toMatchObject({ name: 'PragmaDebugHandler::HandlePragma', path: 'clang/lib/Lex/Pragma.cpp' });
  expect(explanation.source.place).toMatchObject({ file: 'a.cpp', line: 4 });
  expect(notes.join()).toMatch(/--libraries clangParse,clangSema/);
});

test('its source is reduced to the tokens that matter', async () => {
  const { stdout } = await faultline(['reduce', 'a.cpp'], options());
  expect(stdout).toContain('clang __debug assert');
  expect(stdout).not.toMatch(/unrelated|missing/);
});
