// Measures runs of the user's own coverage build.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { diagnostic, type Diagnostic } from '../../../base/diagnostics';
import { errorOf } from '../../../base/diagnostics/errors';
import type { RunContext } from '../../../base/process/context';
import { findProgram } from '../../../base/process/find-program';
import type { Command, ProcessResult } from '../../../base/process/runner';
import type { Coverage, Probe, ProbedRun, ProbeRequest, StackFrame } from '../types';
import type { CoverageBuild, Exporter } from './build-facts';
import { openGcovExporter } from './gcov-exporter';
import { replayToExit } from './gdb-replay';
import { loadLineMap, type LineMap } from './line-map';
import { openLlvmCovExporter } from './llvm-cov-exporter';
import { executedLines, splitRecords } from './tracefile';

const exporters = { 'llvm-cov': openLlvmCovExporter, gcov: openGcovExporter };
const largestCount = 2 ** 32 - 1;
// Most counts are differences of counters. In a function that never returned, one can fall below zero and wrap.
const wrappedCount = 2 ** 62;

export async function openLcovProbe(build: CoverageBuild, session: RunContext): Promise<Probe> {
  const missing = [...build.binaries, build.sourceRoot].find((path) => !existsSync(path));
  if (missing) throw errorOf('coverage-build-incomplete', { path: missing }).offering('prepare');
  const exporter = await exporters[build.kind](build, session);
  const map = await loadLineMap(build, exporter, session);

  return new LcovProbe(map, exporter, session);
}

/** Measures the user's own coverage build. */
class LcovProbe implements Probe {
  readonly slow = true;
  readonly noFlipsBecause = 'they need a compiler that Faultline has instrumented itself';
  private hasSeenFailure = false;
  private hasLostCounters = false;

  constructor(
    readonly map: LineMap,
    private readonly exporter: Exporter,
    private readonly session: RunContext,
  ) {}

  get diagnostics(): Diagnostic[] {
    const files = this.map.editedFiles;
    return [
      ...(files.length > 0 ? [diagnostic('coverage-build-is-old', { files })] : []),
      ...(this.hasLostCounters ? [diagnostic('counters-lost', { hasGdb: !!findProgram('gdb') })] : []),
    ];
  }

  async run(command: Command, request: ProbeRequest): Promise<ProbedRun> {
    if (request.coverage) return this.runCounting(command);
    // The runner discards the counters of a command that names no place for them.
    const process = await this.session.runner.run(command);
    // A stack costs a run under gdb, so only the first failure, which is the one reported, gets it unasked.
    if (!process.signal || request.bare || this.hasSeenFailure) return probedRun(process, []);
    this.hasSeenFailure = true;
    return probedRun(process, await this.replay(command, process));
  }

  private async runCounting(command: Command): Promise<ProbedRun> {
    const { runner, scratch } = this.session;
    const [first, second] = [scratch.freshDirectory(), scratch.freshDirectory()];
    const countingInto = (folder: string) => ({
      ...command,
      env: { ...command.env, ...this.exporter.environment(folder) },
    });
    try {
      const process = await runner.run(countingInto(first));
      if (this.exporter.hasCounters(first)) return probedRun(process, [], await this.readCoverage(first));
      const frames = await this.replay(countingInto(second), process);
      // A replay that did not stop did something else than the run.
      if (frames.length && this.exporter.hasCounters(second))
        return probedRun(process, frames, await this.readCoverage(second));
      this.hasLostCounters = true;
      return probedRun(process, frames);
    } finally {
      for (const folder of [first, second]) await rm(folder, { recursive: true, force: true });
    }
  }

  private async replay(command: Command, { stopped }: ProcessResult): Promise<StackFrame[]> {
    const stack = stopped === 'output' ? [] : await replayToExit(command, stopped === 'time', this.session);
    return stack.map(({ name, position }) => this.map.frameOf(name, position));
  }

  private async readCoverage(folder: string): Promise<Coverage> {
    const totals = new Uint32Array(this.map.size);
    await this.exporter.exportRun(folder, (tracefile) => {
      for (const { file, text } of splitRecords(tracefile)) {
        if (!this.map.ranks(file)) continue;
        for (const { line, hit } of executedLines(text)) {
          const block = this.map.blockAt(file, line);
          if (block !== undefined && hit < wrappedCount) totals[block] = Math.min(totals[block]! + hit, largestCount);
        }
      }
    });
    const blocks = Uint32Array.from(totals.keys()).filter((block) => totals[block]! > 0);
    return { blocks, counts: blocks.map((block) => totals[block]!) };
  }
}

function probedRun(process: ProcessResult, frames: StackFrame[], coverage?: Coverage): ProbedRun {
  const hangs = process.stopped === 'time';
  return {
    process,
    coverage,
    finalStack: () => (hangs ? [] : frames),
    watched: () => [],
    sampled: () => (hangs && frames.length ? [{ time: 0, frames }] : []),
  };
}
