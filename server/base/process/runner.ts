// Starts the processes of one operation, a limited number at a time.
import { statfsSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import pLimit, { type LimitFunction } from 'p-limit';
import { Cancelled, errorOf } from '../diagnostics/errors';
import { encodeRequest, ForkServer, serverKey } from './fork-server';
import type { Confinement, Sandbox } from './sandbox';
import { programOf, spawnLimited, type Command, type ProcessResult } from './spawn';

export type { Command, ProcessResult };

interface Surroundings {
  /** Becomes each process's TMPDIR, so that what a killed one leaves there goes with the folder. */
  temporaryDirectory?: string;
  /** Confines every command that is not trusted. */
  sandbox?: Sandbox;
}

/** Starts every process of one operation: at most `jobs` at a time, and none once it is cancelled. */
export class Runner {
  private readonly idleServers = new Map<string, ForkServer[]>();
  private isClosed = false;

  constructor(
    readonly signal: AbortSignal,
    readonly jobs = availableParallelism(),
    private readonly surroundings: Surroundings = {},
    private readonly pool: LimitFunction = pLimit(jobs),
  ) {}

  /** A runner that shares this one's jobs, and that `signal` cancels too. */
  until(signal: AbortSignal): Runner {
    return new Runner(AbortSignal.any([this.signal, signal]), this.jobs, this.surroundings, this.pool);
  }

  /** A runner with one job of its own, for a reducer, which waits for our trials and must not take their place. */
  apart(signal: AbortSignal): Runner {
    return new Runner(AbortSignal.any([this.signal, signal]), 1, this.surroundings);
  }

  /** A runner that shares this one's jobs, in other surroundings. */
  within(surroundings: Surroundings): Runner {
    return new Runner(this.signal, this.jobs, surroundings, this.pool);
  }

  get sandbox(): Sandbox | undefined {
    return this.surroundings.sandbox;
  }

  run(command: Command): Promise<ProcessResult> {
    return this.pool(async () => {
      this.throwIfCancelled();
      const { temporaryDirectory, sandbox } = this.surroundings;
      const env = temporaryDirectory ? { TMPDIR: temporaryDirectory, ...command.env } : command.env;
      const whole = { ...command, env };
      const confinement = command.isTrusted ? undefined : await sandbox?.confine(programOf(whole), whole);
      const forked = command.canFork ? await this.runForked(whole, confinement) : undefined;
      const result = forked ?? (await spawnLimited(whole, this.signal, confinement));
      this.throwIfCancelled();
      if (temporaryDirectory && !succeeded(result)) requireRoom(temporaryDirectory, result);
      return { ...result, denied: confinement?.denialsOf(result) };
    });
  }

  /** Needed after a command with `canFork`. */
  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.idleServers.values()].flatMap((idle) => idle.splice(0).map((server) => server.close())));
  }

  private async runForked(command: Command, confinement?: Confinement): Promise<ProcessResult | undefined> {
    const request = encodeRequest(command);
    if (!request) return undefined;
    const idle = this.idleServers.get(serverKey(command)) ?? [];
    this.idleServers.set(serverKey(command), idle);
    const server = idle.pop() ?? (await ForkServer.start(command, confinement));
    const result = this.signal.aborted ? undefined : await server.run(request, command.limits!.seconds, this.signal);
    if (this.isClosed) await server.close();
    else if (server.isAlive) idle.push(server);
    return result;
  }

  /** Runs a tool that has to succeed, and returns what it printed. */
  async output(command: Command): Promise<string> {
    const result = await this.run(command);
    if (succeeded(result)) return result.stdout.toString();
    const output = result.stderr.trim().split('\n').slice(-12).join('\n');
    throw errorOf('program-failed', { file: command.file, end: describeEnd(result), output }).offering('show-log');
  }

  /** Like `Promise.all` over `map`, but with few tasks open at once, and none still running when it rejects. */
  async map<T, R>(items: readonly T[], task: (item: T, index: number) => Promise<R>): Promise<R[]> {
    const results = new Array<R>(items.length);
    let next = 0;
    const work = async () => {
      while (next < items.length) {
        const index = next++;
        try {
          results[index] = await task(items[index]!, index);
        } catch (error) {
          next = items.length;
          throw error;
        }
      }
    };
    // One more than the pool holds, so that a process is always waiting while we read another's results.
    const workers = await Promise.allSettled(Array.from({ length: this.jobs + 1 }, work));
    for (const worker of workers) if (worker.status === 'rejected') throw worker.reason;
    return results;
  }

  throwIfCancelled(): void {
    if (this.signal.aborted) throw new Cancelled();
  }
}

const leastFreeBytes = 1 << 20;

/** A full disk kills a process that writes to a mapped file, and fails a link, which must not pass for a verdict. */
function requireRoom(directory: string, { stderr }: ProcessResult): void {
  const { bavail, bsize, files, ffree } = statfsSync(directory);
  const isFull = bavail * bsize < leastFreeBytes || (files > 0 && ffree === 0);
  if (!isFull && !/No space left on device|Disk quota exceeded/.test(stderr)) return;
  throw errorOf('temporary-disk-full', { folder: tmpdir() });
}

export function succeeded(result: ProcessResult): boolean {
  return result.exitCode === 0 && !result.stopped;
}

/** Completes a sentence such as "The program …". */
export function describeEnd(result: Partial<ProcessResult>): string {
  if (result.stopped === 'time') return 'did not finish in time';
  if (result.stopped === 'output') return 'was stopped for printing too much';
  return result.signal ? `died of ${result.signal}` : `exited with status ${result.exitCode}`;
}
