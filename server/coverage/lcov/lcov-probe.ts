import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import type { Session } from '../../engine/session';
import type { Command } from '../../process/runner';
import { FaultlineError } from '../../protocol/errors';
import type { Coverage, Probe, ProbedRun, ProbeRequest, StackFrame } from '../types';
import { openGcovExporter } from './gcov-exporter';
import { replayToExit } from './gdb-replay';
import { loadLineMap, type LineMap } from './line-map';
import { openLlvmCovExporter } from './llvm-cov-exporter';
import { executedLines, splitRecords } from './tracefile';
import type { CoverageBuild, Exporter } from './types';

const exporters = { 'llvm-cov': openLlvmCovExporter, gcov: openGcovExporter };
const largestCount = 2 ** 32 - 1;
// Most counts are differences of counters. In a function that never returned, one can fall below zero and wrap.
const wrappedCount = 2 ** 62;

export async function openLcovProbe(build: CoverageBuild, session: Session): Promise<Probe> {
  const missing = [...build.binaries, build.sourceRoot].find((path) => !existsSync(path));
  if (missing) {
    const advice = 'Build it again, and run `faultline prepare` on it.';
    throw new FaultlineError('setup', `The coverage build has lost ${missing}. ${advice}`, 'prepare');
  }
  const exporter = await exporters[build.kind](build, session);
  const map = await loadLineMap(build, exporter, session);
  const [edited, ...others] = map.editedFiles;
  if (edited) {
    const files = others.length ? `${edited} and ${others.length} more` : edited;
    session.notes.add(`The coverage build is older than ${files}, so lines there may be off. Build it again.`);
  }
  return new LcovProbe(map, exporter, session);
}

/** Measures the user's own coverage build. */
class LcovProbe implements Probe {
  readonly slow = true;
  readonly noFlipsBecause = 'they need a compiler that Faultline has instrumented itself';

  constructor(
    readonly map: LineMap,
    private readonly exporter: Exporter,
    private readonly session: Session,
  ) {}

  async run(command: Command, request: ProbeRequest): Promise<ProbedRun> {
    const { runner, scratch, notes } = this.session;
    const noStacks = { finalStack: () => [], watched: () => [], sampled: () => [] };
    // The runner discards the counters of a command that names no place for them.
    if (!request.coverage) return { process: await runner.run(command), ...noStacks };

    const folders: string[] = [];
    const countingCommand = () => {
      folders.unshift(scratch.freshDirectory());
      return { ...command, env: { ...command.env, ...this.exporter.environment(folders[0]!) } };
    };
    try {
      const process = await runner.run(countingCommand());
      const hangs = process.stopped === 'time';
      let frames: StackFrame[] = [];
      let counted = this.exporter.hasCounters(folders[0]!);
      if (!counted) {
        const stack = process.stopped === 'output' ? [] : await replayToExit(countingCommand(), hangs, this.session);
        frames = (stack ?? []).map(({ name, position }) => this.map.frameOf(name, position));
        // A replay that did not stop did something else than the run.
        counted = frames.length > 0 && this.exporter.hasCounters(folders[0]!);
        if (!counted) notes.add(missingCoverageNote(stack !== undefined));
      }
      return {
        ...noStacks,
        process,
        coverage: counted ? await this.readCoverage(folders[0]!) : undefined,
        finalStack: () => (hangs ? [] : frames),
        sampled: () => (hangs && frames.length ? [{ time: 0, frames }] : []),
      };
    } finally {
      for (const folder of folders) await rm(folder, { recursive: true, force: true });
    }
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

function missingCoverageNote(hasGdb: boolean): string {
  const loss = 'The coverage of a run is missing: a coverage build writes no counters when it crashes or is stopped.';
  return hasGdb ? `${loss} gdb could not recover them.` : `${loss} Install gdb, which recovers them.`;
}
