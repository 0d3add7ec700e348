import { expect, test, vi } from 'vitest';
import { runProgram } from '../../../server/interfaces/cli/program';

test.each([
  ['isolate', '<file> [sources...] [options] [-- compiler flags]'],
  ['repair', '<file> --model <name> --base-url <url> [options] [-- compiler flags]'],
  ['batch', '<dir> [options] [-- compiler flags]'],
  ['toolchains choose', '[options] <id>'],
])('the usage of %s', async (command, usage) => {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  await runProgram([...command.split(' '), '--help']).catch(() => undefined);
  const help = String(write.mock.calls[0]?.[0]);
  write.mockRestore();
  expect(help.split('\n')[0]).toBe(`Usage: faultline ${command} ${usage}`);
});
