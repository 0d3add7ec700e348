// Runs a program on the user's own terminal.
import { constants } from 'node:os';
import { execa } from 'execa';
import { errorOf } from '../diagnostics/errors';

/** Runs a program on our own terminal, with no limits. Gives its exit status as a shell would. */
export async function runInForeground(file: string, args: readonly string[]): Promise<number> {
  const { exitCode, signal, code } = await execa(file, args, { stdio: 'inherit', reject: false });
  if (signal) return 128 + constants.signals[signal];
  if (exitCode === undefined) throw errorOf('program-not-started', { file, why: `${code}.` }).offering('prepare');
  return exitCode;
}
