// Exports the counters of a --coverage build as lcov tracefiles.
import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import chunk from 'lodash-es/chunk';
import { errorOf } from '../../../base/diagnostics/errors';
import type { RunContext } from '../../../base/process/context';
import { pathsIn } from '../../../base/storage/files';
import { findReader, readSection, type CoverageBuild, type Exporter, type TracefileSink } from './build-facts';
import { readGcovIntermediate, readGcovJson } from './gcov-formats';
import { formatTracefile, type TraceRecord } from './tracefile';

/** An object file that was compiled with --coverage. */
interface Unit {
  /** Its counter file, as the binary names it. */
  counters: string;
  /** The .gcno file that says what the counters mean. */
  notes: string;
}

// gcov prints tens of megabytes for one C++ file.
const unitsPerCall = 6;

/** For --coverage, which GCC's --enable-coverage turns on. gcc and clang each need their own reader. */
export async function openGcovExporter(build: CoverageBuild, { runner, scratch }: RunContext): Promise<Exporter> {
  const unitsByBinary: Unit[][] = [];
  let builtByGcc = false;
  for (const binary of build.binaries) {
    const strings = await readSection(binary, '.rodata');
    unitsByBinary.push(unitsNamedIn(strings, build.buildDirectory));
    // Only GCC's runtime reads this variable.
    builtByGcc ||= strings.includes('GCOV_ERROR_FILE');
  }
  const units = [...new Map(unitsByBinary.flat().map((unit) => [unit.counters, unit])).values()];
  if (!units.length) throw errorOf('gcno-files-missing', { executable: build.binaries[0]! }).offering('prepare');
  const reader = await (builtByGcc ? findReader('gcov', 'gcc', build) : findReader('llvm-cov', 'clang', build));

  async function read(names: string[], cwd: string): Promise<TraceRecord[]> {
    const run = (...flags: string[]) =>
      runner.output({ file: reader, args: [...flags, ...names], cwd, isTrusted: true });
    if (builtByGcc) return readGcovJson(await run('--json-format', '--stdout'));
    await run('gcov', '-i');
    return pathsIn(cwd, /\.gcov$/).flatMap((path) => readGcovIntermediate(readFileSync(path, 'utf8')));
  }

  /** A reader takes the counters that are in the same folder as the notes. Links keep it from those in the build folder. */
  async function exportUnits(chosen: Unit[], folder: string | undefined, sink: TracefileSink) {
    await runner.map(chunk(chosen, unitsPerCall), async (batch) => {
      const links = scratch.freshDirectory();
      const names = batch.map(({ counters, notes }, index) => {
        symlinkSync(notes, join(links, `${index}.gcno`));
        if (folder) symlinkSync(join(folder, counters), join(links, `${index}.gcda`));
        return `${index}.gcno`;
      });
      const records = await read(names, links);
      rmSync(links, { recursive: true });
      sink(formatTracefile(folder ? records.map(onlyExecuted) : records));
    });
  }

  const wasWritten = (folder: string) => (unit: Unit) => existsSync(join(folder, unit.counters));
  return {
    environment: (folder) => ({ GCOV_PREFIX: folder }),
    // A driver shares some files with the tool that it starts, and writes their counters even if the tool is killed.
    hasCounters: (folder) => unitsByBinary[0]!.every(wasWritten(folder)) && units.some(wasWritten(folder)),
    exportRun: (folder, sink) => exportUnits(units.filter(wasWritten(folder)), folder, sink),
    exportLayout: (sink) => exportUnits(units, undefined, sink),
  };
}

function onlyExecuted({ file, lines }: TraceRecord): TraceRecord {
  return { file, functions: [], lines: lines.filter(({ hit }) => hit > 0) };
}

/** Each instrumented object holds the path of its counter file as a string. */
function unitsNamedIn(strings: Buffer, buildDirectory: string): Unit[] {
  const units: Unit[] = [];
  for (let end = 0; (end = strings.indexOf('.gcda\0', end + 1)) > 0;) {
    // Other data may lie right before the string, so its start is found by trying.
    for (let start = strings.lastIndexOf(0, end) + 1; start < end; start++) {
      const stem = strings.toString('utf8', start, end);
      const notes = resolve(buildDirectory, `${stem}.gcno`);
      if (!existsSync(notes)) continue;
      units.push({ counters: `${stem}.gcda`, notes });
      break;
    }
  }
  return units;
}
