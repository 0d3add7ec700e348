import { linkSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Limits } from '../../process/limits';
import type { ProcessResult } from '../../process/runner';
import { FaultlineError } from '../../protocol/errors';
import type { Session } from '../../session';

const programOutputBytes = 16 << 20;
/** A program may print its own name, so every build of it runs under the same one. */
const programName = './a.out';

export const mayRunPrograms = ({ host }: Session) => host.bounds?.programs ?? true;

export const programsNotAllowed =
  'Only running this program would tell, and the user has not let a model run programs. They can, with ' +
  '"faultline mcp --allow-programs" or the setting faultline.models.allowPrograms. IR is judged without running it.';

/** Runs a reproducer's program in a folder of its own, with the user's runner, arguments and input. */
export async function runProgram(
  executable: string,
  session: Session,
  limits: Limits,
  env?: Record<string, string>,
): Promise<ProcessResult> {
  if (!mayRunPrograms(session)) throw new FaultlineError('cannot-judge', programsNotAllowed);
  const { runner = [], programArgs = [], stdin } = session.judging;
  const [file, ...args] = [...runner, programName, ...programArgs];
  const cwd = session.scratch.freshDirectory();
  // An emulator reserves its guest's whole address space.
  const memory = runner.length > 0 ? { memoryBytes: Infinity } : {};
  try {
    linkSync(executable, join(cwd, programName));
    return await session.runner.run({
      file: file!,
      args,
      cwd,
      env,
      input: stdin,
      limits: { outputBytes: programOutputBytes, ...memory, ...limits },
    });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
