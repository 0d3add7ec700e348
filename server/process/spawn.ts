import type { Readable } from 'node:stream';
import { execa } from 'execa';
import { FaultlineError } from '../protocol/errors';
import { startDeadline } from './deadline';
import { environmentWith, withoutDiscardComplaints } from './environment';
import { findProgram } from './find-program';
import { limitingPrefix, type Limits } from './limits';
import { guardGroup, killGroup } from './reaper';

export interface Command {
  file: string;
  args: readonly string[];
  cwd?: string;
  /** Added to our own environment. */
  env?: Record<string, string>;
  input?: string | Uint8Array;
  /** Give these to anything that runs a reproducer or a flipped compiler. Builds go without. */
  limits?: Limits;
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
}

const defaultOutputBytes = 512 << 20;
const pipeGraceMilliseconds = 2000;

export async function spawnLimited(command: Command, signal: AbortSignal): Promise<ProcessResult> {
  const program = findProgram(command.file);
  if (!program) {
    throw new FaultlineError('setup', `Cannot run ${command.file}: install it, or check its path.`, 'open-settings');
  }
  const [file, ...args] = [...(await limitingPrefix(command.limits)), program, ...command.args];
  const started = performance.now();
  const child = execa(file!, args, {
    cwd: command.cwd,
    env: environmentWith(command.env),
    extendEnv: false,
    ...(command.input === undefined ? { stdin: 'ignore' } : { input: command.input }),
    encoding: 'buffer',
    buffer: false,
    reject: false,
    // Its own process group, so that its children can be ended with it.
    detached: true,
  });
  const { pid } = child;
  if (pid === undefined) throw new FaultlineError('setup', `Cannot start ${command.file}: ${(await child).message}`);

  let stopped: ProcessResult['stopped'];
  const kill = () => killGroup(pid);
  const stop = (reason: typeof stopped) => {
    stopped ??= reason;
    kill();
  };
  const release = guardGroup(pid);
  const endDeadline = command.limits && startDeadline(pid, command.limits.seconds, () => stop('time'));
  signal.addEventListener('abort', kill);
  if (signal.aborted) kill();

  let room = command.limits?.outputBytes ?? defaultOutputBytes;
  const collect = (stream: Readable) => {
    const chunks: Buffer[] = [];
    stream.on('data', (chunk: Buffer) => {
      if (room > 0) chunks.push(chunk.subarray(0, room));
      if ((room -= chunk.length) < 0) stop('output');
      command.onOutput?.(chunk.toString());
    });
    return chunks;
  };
  const stdout = collect(child.stdout);
  const stderr = collect(child.stderr);

  let grace: NodeJS.Timeout | undefined;
  child.once('exit', () => {
    endDeadline?.();
    kill();
    // A child that left the group could hold the pipes open for ever.
    grace = setTimeout(() => setImmediate(() => child.stdio.forEach((pipe) => pipe?.destroy())), pipeGraceMilliseconds);
  });
  const result = await child;
  clearTimeout(grace);
  signal.removeEventListener('abort', kill);
  release();
  return {
    exitCode: result.exitCode,
    signal: result.signal,
    stopped,
    stdout: Buffer.concat(stdout),
    stderr: withoutDiscardComplaints(Buffer.concat(stderr).toString()),
    milliseconds: performance.now() - started,
  };
}
