import { execa } from 'execa';
import { expect, test } from 'vitest';
import { resolveToolchain } from '../../server/operations/toolchains/resolve';
import { recordingHost } from '../support/tiny-llvm';

const input = `define i32 @f(i32 %x) {
  %twice = add i32 %x, %x
  %more = mul i32 %twice, 4
  ret i32 %more
}`;

test("Debian's instrumented opt agrees with the stock one, and has the debug counters that it lacks", async () => {
  const opt = async (id: string, ...args: string[]) => {
    const { tools } = await resolveToolchain({ id, family: 'llvm' }, recordingHost());
    return (await execa(tools.opt!.path, ['-passes=instcombine', '-S', ...args], { input })).stdout;
  };
  const optimised = await opt('debian-llvm-19');
  expect(optimised).toContain('shl i32 %x, 3');
  expect(optimised).toBe(await opt('stock-llvm-19'));
  expect(await opt('debian-llvm-19', '-debug-counter=instcombine-visit=99')).toContain('mul i32 %twice, 4');
});
