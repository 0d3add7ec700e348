// Runs an instrumented compiler many times from one loaded copy of it.
import { constants } from 'node:os';
import { execa } from 'execa';
import { startDeadline } from './deadline';
import { environmentWith, withoutDiscardComplaints } from './environment';
import { outputLimit, startingPrefix } from './limits';
import { guardSession, killGroup, startGuard } from './reaper';
import type { Confinement } from './sandbox';
import type { Command, ProcessResult } from './spawn';

// As in `serve` of runtime.c.
const largestRequestBytes = 1 << 20;
const replyHeaderBytes = 12;

const signalNames = new Map(Object.entries(constants.signals).reverse().map(([name, number]) => [number, name])); // prettier-ignore

/** Commands with the same key can share a server. */
export const serverKey = ({ file, cwd, limits, access }: Command) =>
  JSON.stringify([file, cwd, limits?.memoryBytes, limits?.outputBytes, access]);

/** Undefined for a command that a server cannot run. */
export function encodeRequest({ file, args, env = {}, input, onOutput, limits }: Command): Buffer | undefined {
  const strings = [...Object.entries(env).map(([name, value]) => `${name}=${value}`), '', file, ...args];
  if (input !== undefined || onOutput || !limits || strings.some((text) => text.includes('\0'))) return undefined;
  const request = Buffer.from(`size${strings.join('\0')}\0`);
  request.writeUInt32LE(request.length - 4);
  return request.length < largestRequestBytes ? request : undefined;
}

/**
 * A compiler that has our runtime, stopped just before it reads its arguments. It forks for each run, one at a time, which saves
 * loading and initialising it: most of a small trial.
 */
export class ForkServer {
  private readonly child;
  private chunks: Buffer[] = [];
  private received = 0;
  private onChange = () => {};
  private hasEnded = false;

  private constructor([file, ...args]: string[], { cwd, limits }: Command, minimal?: Confinement['env']) {
    startGuard();
    const env = environmentWith({ FAULTLINE_SERVE: String(outputLimit(limits)) }, minimal);
    const options = { cwd, env, extendEnv: false, stderr: 'ignore', encoding: 'buffer', buffer: false } as const;
    this.child = execa(file!, args, { ...options, reject: false, detached: true });
    const release = this.child.pid === undefined ? undefined : guardSession(this.child.pid);
    this.child.stdin.on('error', this.kill);
    this.child.stdout.on('data', (chunk: Buffer) => {
      this.chunks.push(chunk);
      this.received += chunk.length;
      this.onChange();
    });
    this.child.once('exit', this.kill);
    void this.child.finally(() => {
      release?.();
      this.hasEnded = true;
      this.onChange();
    });
  }

  static async start(command: Command, confinement?: Confinement): Promise<ForkServer> {
    // Each run has its deadline, and the server outlasts any of them.
    const prefix = await startingPrefix({ ...command.limits, seconds: Infinity }, confinement);
    return new ForkServer([...prefix, command.file], command, confinement?.env);
  }

  get isAlive(): boolean {
    return !this.hasEnded;
  }

  /** Undefined where the server ends before the run does. */
  async run(request: Buffer, seconds: number, signal: AbortSignal): Promise<ProcessResult | undefined> {
    const { pid } = this.child;
    if (pid === undefined) return undefined;
    const started = performance.now();
    let stopping: NodeJS.Timeout | undefined;
    const endDeadline = startDeadline(pid, seconds, () => {
      // One signal could come before the server has forked.
      stopping = setInterval(() => this.child.kill('SIGALRM'), 10);
    });
    signal.addEventListener('abort', this.kill);
    this.child.stdin.write(request);
    await new Promise<void>((resolve) => {
      this.onChange = () => (this.hasEnded || this.hasReply()) && resolve();
      this.onChange();
    });
    endDeadline();
    clearInterval(stopping);
    signal.removeEventListener('abort', this.kill);
    if (!this.hasReply()) return undefined;
    const result = { ...this.takeReply(), milliseconds: performance.now() - started };
    return stopping && result.signal === 'SIGKILL' ? { ...result, stopped: 'time' } : result;
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    await this.child;
  }

  private readonly kill = () => {
    if (this.child.pid !== undefined) killGroup(this.child.pid);
  };

  private hasReply(): boolean {
    if (this.received < replyHeaderBytes) return false;
    const header = Buffer.concat(this.chunks, replyHeaderBytes);
    return this.received >= replyHeaderBytes + header.readUInt32LE(4) + header.readUInt32LE(8);
  }

  private takeReply(): Omit<ProcessResult, 'milliseconds'> {
    const reply = Buffer.concat(this.chunks);
    [this.chunks, this.received] = [[], 0];
    const status = reply.readUInt32LE(0);
    const stdoutEnd = replyHeaderBytes + reply.readUInt32LE(4);
    const signal = signalNames.get(status & 0x7f);
    return {
      exitCode: signal ? undefined : (status >> 8) & 0xff,
      signal,
      stopped: signal === 'SIGXFSZ' ? 'output' : undefined,
      stdout: reply.subarray(replyHeaderBytes, stdoutEnd),
      stderr: withoutDiscardComplaints(reply.toString('utf8', stdoutEnd)),
    };
  }
}
