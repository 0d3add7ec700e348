import { access, constants, readFile, stat } from 'node:fs/promises';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { JudgingOptions } from '../../base/protocol/operations';

/** How a case's failure is told from a pass. Its files are read once, so every trial sees the same bytes. */
export interface Judging extends Omit<JudgingOptions, 'expectStdoutFile' | 'stdinFile'> {
  expectedStdout?: Buffer;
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
    throw new FaultlineError('bad-input', `Cannot run the test script ${path}. Make it executable (chmod +x).`);
  });
}

async function readGiven(path: string | undefined, what: string): Promise<Buffer | undefined> {
  if (path === undefined) return undefined;
  await requireFile(path, what);
  return readFile(path).catch(() => {
    throw new FaultlineError('bad-input', `Cannot read ${what}, ${path}. Check its permissions.`);
  });
}

async function requireFile(path: string, what: string): Promise<void> {
  const status = await stat(path).catch(() => undefined);
  if (status?.isFile()) return;
  const why = !status ? 'There is no such file.' : `It is ${status.isDirectory() ? 'a folder' : 'not a regular file'}.`;
  throw new FaultlineError('bad-input', `Cannot read ${what}, ${path}. ${why} Check its path.`);
}
