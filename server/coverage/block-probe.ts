import type { Session } from '../session';
import type { Command } from '../process/runner';
import type { BlockMap } from './block-map';
import { stackKinds, takeRuntimeLog } from './runtime-log';
import type { Probe, ProbedRun, ProbeRequest, StackSample } from './types';
import { runUnprobed } from './unprobed';

const largestBlockLimit = 2 ** 32 - 2;

/** Measures a tool that was linked with runtime.c. */
export class BlockProbe implements Probe {
  readonly slow = false;
  readonly noFlipsBecause?: string;

  constructor(
    readonly map: BlockMap,
    private readonly session: Session,
  ) {
    if (!map.hasBranches) this.noFlipsBecause = 'they are only supported on x86-64 and AArch64';
  }

  async run(command: Command, request: ProbeRequest): Promise<ProbedRun> {
    if (request.bare) return runUnprobed({ ...command, canFork: true }, this.session);
    const path = this.session.scratch.freshPath('.log');
    const env = {
      ...command.env,
      FAULTLINE_LOG: path,
      FAULTLINE_FLIP: String(request.flip === undefined ? 0 : this.map.branchAddress(request.flip)),
      FAULTLINE_LIMIT: String(Math.min(Math.ceil(request.blockLimit ?? 0), largestBlockLimit)),
      FAULTLINE_WATCH: request.watch ? this.map.entryBlocks(request.watch).join(',') : '',
    };
    const process = await this.session.runner.run({ ...command, env, canFork: true });
    const log = takeRuntimeLog(path, request.coverage ?? false);
    const samples = (kind: number): StackSample[] =>
      (log?.stacks(kind) ?? []).map(({ time, returnAddresses }) => ({
        time,
        frames: [...returnAddresses].flatMap((address) => this.map.frameAt(address) ?? []),
      }));
    return {
      process: log?.reachedLimit ? { ...process, stopped: 'time' } : process,
      coverage: log?.coverage,
      finalStack: () => samples(stackKinds.final)[0]?.frames ?? [],
      watched: () => samples(stackKinds.watched),
      sampled: () => samples(stackKinds.sampled),
    };
  }
}
