import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkFix } from '../../server/checkfix';
import { prepare } from '../../server/toolchain';
import { lookUp } from '../../server/toolchain/resolve';
import { recordingHost, tinyCheckout } from '../support/tiny-llvm';

const pass = 'lib/Transforms/Divide/Divide.cpp';
const tests = 'llvm/test/Transforms/Divide';
const assertion = 'assert(LLVMIsAConstantInt(Divisor) && "the divisor is a constant");';
const text = `; RUN: opt -passes=divide -S %s
define i32 @f(i32 %x, i32 %y) {
  %r = udiv i32 %x, %y
  ret i32 %r
}
`;

test('check-fix tells a real fix from none, a narrow one, a harmful one and one that does not build', async () => {
  const { sourceRoot } = await lookUp({ id: 'debian-llvm-19', family: 'llvm' }, recordingHost());
  const { source, build, cmake, edit, state } = tinyCheckout('one-pass-llvm');
  for (const path of ['utils/lit/lit', 'utils/lit/lit.py', 'test/lit.cfg.py', 'test/lit.site.cfg.py.in']) {
    cpSync(join(sourceRoot!, 'llvm', path), join(source, 'llvm', path), { recursive: true });
  }
  await cmake('clang++-19');
  await prepare({ source, build, libraries: ['Divide'] }, recordingHost());

  const check = (lit: boolean, more = {}) =>
    checkFix({ source: { name: 'crash.ll', text }, lit, budget: 12, ...more }, recordingHost());
  const checkWith = async (replacement: string, lit = false, more = {}) => {
    edit(pass, assertion, replacement);
    const before = state();
    const result = await check(lit, more);
    expect(state()).toEqual(before);
    edit(pass, replacement, assertion);
    return result;
  };

  const fix = 'if (!LLVMIsAConstantInt(Divisor)) return;';
  const fixed = await checkWith(fix, true);
  expect(fixed).toMatchObject({
    fixed: true,
    changedFiles: [`llvm/${pass}`],
    lit: { directories: [tests], total: 2, newFailures: [], failedBefore: [`${tests}/by-four.ll`] },
  });
  expect(fixed.patch).toContain(`-  ${assertion}\n+  ${fix}\n`);
  expect(fixed.witnesses!.total).toBeGreaterThan(0);

  expect(await check(true)).toMatchObject({ fixed: false, changedFiles: [], reproducer: { passes: false } });

  const healthy = { name: 'healthy.ll', text: text.replace('udiv', 'add') };
  await expect(check(false, { source: healthy })).rejects.toMatchObject({ kind: 'cannot-judge' });

  const onlyThisInput = 'if (!__builtin_strcmp(LLVMPrintValueToString(Division), "  %r = udiv i32 %x, %y")) return;';
  const hangOnOthers = 'for (volatile int Spin = !LLVMIsAConstantInt(Divisor); Spin;);';
  const narrow = await checkWith(`${onlyThisInput} ${hangOnOthers}`, false, { timeoutSeconds: 1 });
  expect(narrow).toMatchObject({
    fixed: false,
    reproducer: { passes: true },
    summary: expect.stringContaining('narrow'),
  });
  expect(narrow.witnesses!.stillFailing[0]!.status).toBe('hangs');

  // No reading of the patch shows that this condition always holds.
  const harmful = await checkWith('if (Divisor) return;', true);
  expect(harmful).toMatchObject({
    fixed: false,
    objections: [{ message: expect.stringContaining('switches divide off') }],
    lit: { newFailures: [`${tests}/by-two.ll`] },
  });
  expect(harmful.comparison!.changed.map(({ name }) => name)).toContain(`${tests}/by-two.ll`);

  const withoutAssertion = 'Divisor = LLVMIsAConstantInt(Divisor) ? Divisor : LLVMConstNull(LLVMTypeOf(Divisor));';
  expect(await checkWith(withoutAssertion)).toMatchObject({
    fixed: false,
    objections: [{ kind: 'assertion', line: 8 }],
  });
  expect(await checkWith(withoutAssertion, false, { assertionWasWrong: true })).toMatchObject({ fixed: true });

  const broken = await checkWith('undeclared();');
  expect(broken).toMatchObject({ fixed: false, compileErrors: [{ path: join(source, 'llvm', pass), line: 7 }] });

  writeFileSync(
    join(source, 'llvm/lib/Transforms/Divide/CMakeLists.txt'),
    'add_library(LLVMDivide Divide.cpp New.cpp)',
  );
  await expect(check(false)).rejects.toThrow('cannot rebuild the change to llvm/lib/Transforms/Divide/CMakeLists.txt');
});

test('a stock compiler has no fix to check', async () => {
  const request = { source: { name: 'crash.ll', text }, lit: false, toolchain: 'stock-llvm-19' };
  await expect(checkFix(request, recordingHost())).rejects.toThrow('Run faultline prepare');
});
