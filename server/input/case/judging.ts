// Reads and checks the files that the judging options name.
import { access, constants, readFile, stat } from 'node:fs/promises';
import { errorOf } from '../../base/diagnostics/errors';
import type { JudgingOptions } from '../../base/protocol/operations';

/** How a case's failure is told from a pass. Its files are read once, so every trial sees the same bytes. */
export interface Judging extends Omit<JudgingOptions, 'expectStdoutFile' | 'stdinFile'> {
  expectedStdout?: Buffer;
  /** `expectedStdout` is another compiler's output or the report's word, and not the user's. */
  isInferred?: boolean;
  stdin?: Buffer;
}

/** Reads the files that the options name. A bad path is refused before any work is done. */
export async function readJudging(options: JudgingOptions): Promise<Judging> {
  const { reference, testScript, aliveArgs, runner, programArgs, anyway, expectStdoutFile, stdinFile } = options;
  if (testScript !== undefined) await checkScript(testScript);
  const expectedStdout = await readGiven(expectStdoutFile, 'the expected output');
  const stdin = await readGiven(stdinFile, "the program's input");
  return { reference, testScript, aliveArgs, runner, programArgs, anyway, expectedStdout, stdin };
}

export async function checkScript(path: string): Promise<void> {
  await requireFile(path, 'the test script');
  await access(path, constants.X_OK).catch(() => {
    throw errorOf('test-script-not-executable', { path });
  });
}

async function readGiven(path: string | undefined, what: string): Promise<Buffer | undefined> {
  if (path === undefined) return undefined;
  await requireFile(path, what);
  return readFile(path).catch(() => {
    throw errorOf('judging-file-unreadable', { what, path });
  });
}

async function requireFile(path: string, what: string): Promise<void> {
  const status = await stat(path).catch(() => undefined);
  if (!status) throw errorOf('judging-file-missing', { what, path });
  if (!status.isFile()) throw errorOf('judging-file-not-regular', { what, path, isFolder: status.isDirectory() });
}

/** Whether the user has said what the right behaviour is. */
export const isUserDefined = ({ reference, expectedStdout, testScript, isInferred }: Judging) =>
  !isInferred && (reference ?? expectedStdout ?? testScript) !== undefined;
