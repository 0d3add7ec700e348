// Starts one process under its limits, and collects its output.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Readable } from 'node:stream';
import { StringDecoder } from 'node:string_decoder';
import { execa } from 'execa';
import { errorOf } from '../diagnostics/errors';
import { startDeadline } from './deadline';
import { environmentWith, withoutDiscardComplaints } from './environment';
import { findProgram } from './find-program';
import { outputLimit, startingPrefix, type Limits } from './limits';
import { guardSession, killGroup, killSession, startGuard } from './reaper';
import type { Access, Confinement } from './sandbox';

export interface Command {
  file: string;
  args: readonly string[];
  cwd?: string;
  /** Added to the sandbox's environment, or outside it to our own. */
  env?: Record<string, string>;
  access?: Access;
  /** It runs outside its runner's sandbox. Only for the user's own programs, and tools that read no reproducer. */
  isTrusted?: boolean;
  input?: string | Uint8Array;
  /** Give these to anything that runs a reproducer or a flipped compiler. Builds go without. */
  limits?: Limits;
  /** The program has our runtime, so that a `ForkServer` can run it. */
  canFork?: boolean;
  /** Gets standard output and error as they arrive. */
  onOutput?(text: string): void;
}

export interface ProcessResult {
  exitCode?: number;
  signal?: string;
  /** The limit that made us end it. */
  stopped?: 'time' | 'output';
  stdout: Buffer;
  stderr: string;
  milliseconds: number;
  /** What the sandbox denied it, where that is known. */
  denied?: string[];
}

const pipeGraceMilliseconds = 2000;

export async function spawnLimited(
  command: Command,
  signal: AbortSignal,
  confinement?: Confinement,
): Promise<ProcessResult> {
  const prefix = await startingPrefix(command.limits, confinement);
  const [file, ...args] = [...prefix, programOf(command), ...command.args];
  startGuard();
  const started = performance.now();
  const child = execa(file!, args, {
    cwd: command.cwd,
    env: environmentWith(command.env, confinement?.env),
    extendEnv: false,
    ...(command.input === undefined ? { stdin: 'ignore' } : { input: command.input }),
    encoding: 'buffer',
    buffer: false,
    reject: false,
    // Its own session and process group, so that its children can be ended with it.
    detached: true,
  });
  const { pid } = child;
  if (pid === undefined) throw errorOf('program-not-started', { file: command.file, why: (await child).message ?? '' });

  let stopped: ProcessResult['stopped'];
  const kill = () => killSession(pid);
  const stop = (reason: typeof stopped) => {
    if (!stopped) kill();
    stopped ??= reason;
  };
  const release = guardSession(pid);
  const endDeadline = command.limits && startDeadline(pid, command.limits.seconds, () => stop('time'));
  signal.addEventListener('abort', kill);
  if (signal.aborted) kill();

  let room = outputLimit(command.limits);
  const collect = (stream: Readable) => {
    const chunks: Buffer[] = [];
    const decoder = command.onOutput && new StringDecoder();
    stream.on('data', (chunk: Buffer) => {
      if (room > 0) chunks.push(chunk.subarray(0, room));
      if ((room -= chunk.length) < 0) stop('output');
      command.onOutput?.(decoder!.write(chunk));
    });
    return chunks;
  };
  const stdout = collect(child.stdout);
  const stderr = collect(child.stderr);

  let grace: NodeJS.Timeout | undefined;
  child.once('exit', () => {
    endDeadline?.();
    killGroup(pid);
    // A child that left the group could hold the pipes open for ever.
    grace = setTimeout(() => {
      kill();
      setImmediate(() => child.stdio.forEach((pipe) => pipe?.destroy()));
    }, pipeGraceMilliseconds);
  });
  const result = await child;
  clearTimeout(grace);
  signal.removeEventListener('abort', kill);
  release();
  return {
    exitCode: result.exitCode,
    signal: result.signal,
    // A deadline can fire for a process that ended while we were busy or suspended.
    stopped: stopped === 'time' && result.signal !== 'SIGKILL' ? undefined : stopped,
    stdout: Buffer.concat(stdout),
    stderr: withoutDiscardComplaints(Buffer.concat(stderr).toString()),
    milliseconds: performance.now() - started,
  };
}

export function programOf({ file, cwd = '.' }: Command): string {
  const path = file.includes('/') ? resolve(cwd, file) : undefined;
  const program = findProgram(path ?? file);
  // A program sees the name by which it was started.
  if (program) return file.startsWith('./') ? file : program;
  throw errorOf(path && existsSync(path) ? 'not-executable' : 'program-not-found', { file }).offering('open-settings');
}
