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
import { runnerFor } from './emulator';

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
  /** Reads what it has left in its folder. */
  collect?: (folder: string) => void,
): Promise<ProcessResult> {
  if (!mayRunPrograms(session)) throw errorOf('programs-not-allowed');
  const { programArgs = [], stdin } = session.judging;
  const runner = runnerOf(executable, session);
  const cwd = session.scratch.privateDirectory();
  const command = commandFor([...runner, programName], cwd, session);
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
    collect?.(cwd);
    rmSync(cwd, { recursive: true, force: true });
  }
}

/** A file that a test script can run, and that starts the program in the sandbox, in the private folder `cwd`. */
export async function launcherOf(executable: string, cwd: string, session: Session) {
  const { runner } = session;
  const emulator = runnerOf(executable, session);
  if (!runner.sandbox && !emulator.length) return { path: executable, finish: () => [] };
  const command = commandFor([...emulator, executable], cwd, session, [executable]);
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

const runnerOf = (executable: string, { judging }: Session) =>
  judging.runner?.length ? judging.runner : runnerFor(executable);

/** The last word is the program. */
function commandFor(words: string[], cwd: string, { runner }: Session, own: string[] = []): Command {
  const prefix = words.slice(0, -1);
  const [file, ...args] = words;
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
