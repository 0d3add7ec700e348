// Parses the output of gcov and of llvm-cov gcov.
import { resolve } from 'node:path';
import type { TraceRecord } from './tracefile';

interface GcovJson {
  current_working_directory?: string;
  files: {
    file: string;
    lines: { line_number: number; count: number }[];
    functions: { name: string; start_line: number; end_line: number }[];
  }[];
}

/** What `gcov --json-format --stdout` prints: one line of JSON for each object file. */
export function readGcovJson(output: string): TraceRecord[] {
  return output.split('\n').flatMap((text) => {
    if (!text.startsWith('{')) return [];
    const { current_working_directory: directory, files } = JSON.parse(text) as GcovJson;
    return files.map(({ file, lines, functions }) => ({
      file: directory ? resolve(directory, file) : file,
      lines: lines.map(({ line_number, count }) => ({ line: line_number, hit: count })),
      functions: functions.map((it) => ({ mangledName: it.name, line: it.start_line, endLine: it.end_line })),
    }));
  });
}

// file:/src/GVN.cpp
// function:118,1,_ZN4llvm3fooEv
// lcount:120,3
const intermediateLine = /^(?:file:(.*)|function:(\d+),\d+,(.*)|lcount:(\d+),(\d+).*)$/gm;

/** What `llvm-cov gcov -i` writes. */
export function readGcovIntermediate(text: string): TraceRecord[] {
  const records: TraceRecord[] = [];
  for (const [, file, start, mangledName, line, hit] of text.matchAll(intermediateLine)) {
    if (file !== undefined) records.push({ file, lines: [], functions: [] });
    else if (start) records.at(-1)?.functions.push({ mangledName: mangledName!, line: Number(start) });
    else records.at(-1)?.lines.push({ line: Number(line), hit: Number(hit) });
  }
  return records;
}
