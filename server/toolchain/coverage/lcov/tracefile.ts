// Reads and writes lcov tracefiles.
import lcovParse from 'lcov-parse';

export interface TracedFunction {
  mangledName: string;
  line: number;
  endLine?: number;
}

/** What a tracefile says of one source file. A header can have many such records. */
export interface TraceRecord {
  file: string;
  lines: { line: number; hit: number }[];
  functions: TracedFunction[];
}

const recordEnd = 'end_of_record\n';

/** The text of each record, with the file that it is about. */
export function* splitRecords(tracefile: Buffer): Generator<{ file: string; text: string }> {
  for (let start = 0, end; (end = tracefile.indexOf(recordEnd, start)) >= 0; start = end + recordEnd.length) {
    const text = tracefile.toString('utf8', start, end);
    const file = /^SF:(.*)$/m.exec(text)?.[1];
    if (file) yield { file, text };
  }
}

/** lcov-parse gets line records only: it is quadratic in a file's functions, and misreads some forms of them. */
function parseLines(lineRecords: string[] | null): TraceRecord['lines'] {
  let lines: TraceRecord['lines'] = [];
  // It calls back before it returns.
  lcovParse.source([...(lineRecords ?? []), recordEnd].join('\n'), (_, files) => {
    lines = files?.[0]?.lines.details ?? [];
  });
  return lines;
}

// DA:120,3
export const countedLines = (record: string) => parseLines(record.match(/^DA:.*/gm));
export const executedLines = (record: string) => parseLines(record.match(/^DA:\d+,[1-9].*/gm));

// FN:118,_ZN4llvm3fooEv
// FN:118,130,_ZN4llvm3fooEv
// FN:118,GVN.cpp:_ZL3foov
const functionRecord = /^FN:(\d+),(?:(\d+),)?(?:.*[:;])?(.+)$/gm;

export function tracedFunctions(record: string): TracedFunction[] {
  return [...record.matchAll(functionRecord)].map(([, line, endLine, mangledName]) => ({
    mangledName: mangledName!,
    line: Number(line),
    endLine: endLine === undefined ? undefined : Number(endLine),
  }));
}

export function formatTracefile(records: readonly TraceRecord[]): Buffer {
  const format = ({ file, functions, lines }: TraceRecord) => [
    `SF:${file}\n`,
    ...functions.map(({ line, endLine, mangledName }) => `FN:${line},${endLine ? `${endLine},` : ''}${mangledName}\n`),
    ...lines.map(({ line, hit }) => `DA:${line},${hit}\n`),
    recordEnd,
  ];
  return Buffer.from(records.flatMap(format).join(''));
}
