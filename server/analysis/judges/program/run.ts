// Runs a reproducer's program in the sandbox.
import { linkSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { errorOf } from '../../../base/diagnostics/errors';
import { environmentWith } from '../../../base/process/environment';
import { findProgram } from '../../../base/process/find-program';
import type { Limits } from '../../../base/process/limits';
import type { Command, ProcessResult } from '../../../base/process/runner';
import { pathsNamedIn } from '../../../base/process/sandbox/paths';
import { joinWords } from '../../../base/text/shell-words';
import type { Session } from '../../session';

const programOutputBytes = 16 << 20;
/** A program may print its own name, so every build of it runs under the same one. */
const programName = './a.out';

export const mayRunPrograms = ({ host }: Session) => host.bounds?.programs ?? true;

/** Runs a reproducer's program in a folder of its own, with the user's runner, arguments and input. */
export async function runProgram(
  executable: string,
  session: Session,
  limits: Limits,
  env?: Record<string, string>,
): Promise<ProcessResult> {
  if (!mayRunPrograms(session)) throw errorOf('programs-not-allowed');
  const { runner = [], programArgs = [], stdin } = session.judging;
  const cwd = session.scratch.privateDirectory();
  const command = commandFor(programName, cwd, session);
  // An emulator reserves its guest's whole address space.
  const memory = runner.length > 0 ? { memoryBytes: Infinity } : {};
  try {
    linkSync(executable, join(cwd, programName));
    return await session.runner.run({
      ...command,
      args: [...command.args, ...programArgs],
      env: { ...command.env, ...env },
      input: stdin,
      limits: { outputBytes: programOutputBytes, ...memory, ...limits },
    });
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** A file that a test script can run, and that starts the program in the sandbox, in the private folder `cwd`. */
export async function launcherOf(executable: string, cwd: string, session: Session) {
  const { runner, judging } = session;
  if (!runner.sandbox && !judging.runner?.length) return { path: executable, finish: () => [] };
  const command = commandFor(executable, cwd, session, [executable]);
  const confinement = await runner.sandbox?.confine(command.file, command);
  const variables = Object.entries(environmentWith(command.env, confinement?.env ?? {})).map((pair) => pair.join('='));
  const prefix = confinement ? ['/usr/bin/env', '-i', ...variables, ...confinement.prefix] : [];
  const words = joinWords([...prefix, command.file, ...command.args]);
  const path = `${cwd}.sh`;
  writeFileSync(path, `#!/bin/sh\ncd ${joinWords([cwd])} && exec ${words} "$@"\n`, { mode: 0o755 });
  return {
    path,
    /** Says what the program was denied. */
    finish() {
      rmSync(path);
      return confinement?.denialsOf() ?? [];
    },
  };
}

function commandFor(program: string, cwd: string, { judging, runner }: Session, own: string[] = []): Command {
  const prefix = judging.runner ?? [];
  const [file, ...args] = [...prefix, program];
  const access = {
    role: 'program' as const,
    readable: [...own, ...pathsNamedIn(prefix)],
    writable: [cwd],
    tools: prefix.flatMap((word) => findProgram(word) ?? []),
    log: `${cwd}.log`,
  };
  // The folder's own path would differ from run to run, and the program may print it.
  return { file: file!, args, cwd, access, env: runner.sandbox && { TMPDIR: '.' } };
}
