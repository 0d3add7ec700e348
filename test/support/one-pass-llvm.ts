import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { prepare } from '../../server/operations/toolchains/prepare';
import { lookUp } from '../../server/operations/toolchains/resolve';
import { recordingHost, tinyCheckout } from './tiny-llvm';

export const dividePass = 'lib/Transforms/Divide/Divide.cpp';
export const divideTests = 'llvm/test/Transforms/Divide';
export const divideAssertion = 'assert(LLVMIsAConstantInt(Divisor) && "the divisor is a constant");';
export const divideFix = 'if (!LLVMIsAConstantInt(Divisor)) return;';
export const divideCrash = `; RUN: opt -passes=divide -S %s
define i32 @f(i32 %x, i32 %y) {
  %unused = add i32 %x, 1
  %r = udiv i32 %x, %y
  ret i32 %r
}
`;

const borrowed = [
  ...['utils/lit/lit', 'utils/lit/lit.py', 'test/lit.cfg.py', 'test/lit.site.cfg.py.in'],
  ...['utils/update_test_checks.py', 'utils/UpdateTestChecks'],
];

/** A built checkout whose `opt` has one more pass, with a bug. lit and the scripts come from a real source tree. */
export async function onePassCheckout(realSource: string) {
  const checkout = tinyCheckout('one-pass-llvm');
  for (const path of borrowed) {
    cpSync(join(realSource, 'llvm', path), join(checkout.source, 'llvm', path), { recursive: true });
  }
  await checkout.cmake('clang++-19');
  return checkout;
}

/** That checkout, prepared as the only toolchain of the current test. */
export async function preparedOnePass() {
  const host = recordingHost();
  const { sourceRoot } = await lookUp({ id: 'debian-llvm-19', family: 'llvm' }, host);
  const checkout = await onePassCheckout(sourceRoot!);
  await prepare({ source: checkout.source, build: checkout.build, libraries: ['Divide'] }, host);
  return checkout;
}
