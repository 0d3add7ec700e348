import { rmSync } from 'node:fs';
import type { Session } from '../session';
import type { Limits } from '../process/limits';
import type { ProcessResult } from '../process/runner';

const programOutputBytes = 16 << 20;

/** Runs a reproducer's program in an empty folder, with the user's runner, arguments and input. */
export async function runProgram(executable: string, session: Session, limits: Limits): Promise<ProcessResult> {
  const { runner = [], programArgs = [], stdin } = session.judging;
  const [file, ...args] = [...runner, executable, ...programArgs];
  const cwd = session.scratch.freshDirectory();
  // An emulator reserves its guest's whole address space.
  const memory = runner.length > 0 ? { memoryBytes: Infinity } : {};
  try {
    return await session.runner.run({
      file: file!,
      args,
      cwd,
      input: stdin,
      limits: { outputBytes: programOutputBytes, ...memory, ...limits },
    });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
