// Measures a tool that Faultline has instrumented.
import type { RunContext } from '../../base/process/context';
import type { Command } from '../../base/process/runner';
import { takeText } from '../../base/storage/files';
import { takeAnswerLog } from './answer-log';
import type { BlockMap } from './block-map';
import { takeOriginLog } from './origin-log';
import { stackKinds, takeRuntimeLog } from './runtime-log';
import { readTransformLog } from './transform-log';
import type { Probe, ProbedRun, ProbeRequest, StackSample } from './types';
import { takeVerifierLog } from './verifier-log';

export async function runUnprobed(command: Command, session: RunContext): Promise<ProbedRun> {
  return { process: await session.runner.run(command), finalStack: () => [], watched: () => [], sampled: () => [] };
}

const largestBlockLimit = 2 ** 32 - 2;

/** Measures a tool that was linked with runtime.c. */
export class BlockProbe implements Probe {
  readonly slow = false;
  readonly noFlipsBecause?: string;

  constructor(
    readonly map: BlockMap,
    private readonly session: RunContext,
  ) {
    if (!map.hasBranches) this.noFlipsBecause = 'they are only supported on x86-64 and AArch64';
  }

  async run(command: Command, request: ProbeRequest): Promise<ProbedRun> {
    if (request.bare) return runUnprobed({ ...command, canFork: true }, this.session);
    const path = this.session.scratch.freshPath('.log');
    const { execution, transforms } = request;
    const env = {
      ...command.env,
      FAULTLINE_LOG: path,
      FAULTLINE_FLIP: String(request.flip === undefined ? 0 : this.map.branchAddress(request.flip)),
      FAULTLINE_LIMIT: String(Math.min(Math.ceil(request.blockLimit ?? 0), largestBlockLimit)),
      FAULTLINE_WATCH: (request.watch ? this.map.entryBlocks(request.watch) : (transforms?.blocks ?? [])).join(','),
      ...(execution && { FAULTLINE_BLOCK: String(execution.block), FAULTLINE_HIT: String(execution.hit) }),
      ...(request.marks && { FAULTLINE_MARK: '1' }),
      ...(request.origins && { FAULTLINE_ORIGINS: path }),
      ...(request.follow && { FAULTLINE_FOLLOW: String(request.follow) }),
      ...(request.verify && { FAULTLINE_VERIFY: `${path}.verifiers` }),
      ...(request.answers && { FAULTLINE_ANSWERS: `${path}.answers` }),
      ...(transforms && {
        FAULTLINE_TRANSFORMS: `${path}.transforms`,
        FAULTLINE_PRINT: transforms.of,
      }),
    };
    const process = await this.session.runner.run({ ...command, env, canFork: true });
    const log = takeRuntimeLog(path, request.coverage ?? false);
    const framesAt = (addresses: Iterable<number>) =>
      [...addresses].flatMap((address) => this.map.frameAt(address) ?? []);
    const samples = (kind: number): StackSample[] =>
      (log?.stacks(kind) ?? []).map(({ time, returnAddresses }) => ({ time, frames: framesAt(returnAddresses) }));
    // A path is its length and then its blocks.
    const [followed] = (execution && log?.stacks(stackKinds.path)) ?? [];
    const [length = 0, ...blocks] = followed?.returnAddresses ?? [];
    return {
      process: log?.reachedLimit ? { ...process, stopped: 'time' } : process,
      coverage: log?.coverage,
      finalStack: () => samples(stackKinds.final)[0]?.frames ?? [],
      watched: () => samples(stackKinds.watched),
      sampled: () => samples(stackKinds.sampled),
      path: followed && { time: followed.time, blocks: blocks.slice(0, length) },
      origins: request.origins ? takeOriginLog(path, framesAt) : undefined,
      answers: request.answers ? takeAnswerLog(`${path}.answers`, framesAt) : undefined,
      verifiers: request.verify ? takeVerifierLog(`${path}.verifiers`) : undefined,
      transforms: transforms && readTransformLog(takeText(`${path}.transforms`) ?? ''),
    };
  }
}
