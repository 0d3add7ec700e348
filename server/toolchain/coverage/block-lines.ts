// Finds the source lines of a basic block.
import { floorIndex } from './binary/columns';
import type { LineTable } from './binary/line-table';
import { isOnlyBraces, type SourceFile } from './source-files';

// Lines further apart than this are a jump back to a loop's head, or a cleanup, rather than the same piece of text.
const widestGap = 4;

/** The piece of source that the code in [start, end) came from, if any of it is ranked. */
export function linesOfBlock(
  table: LineTable,
  files: (SourceFile | undefined)[],
  start: number,
  end: number,
  endsInBranch: boolean,
) {
  let rows = [];
  for (let row = Math.max(floorIndex(table.addresses, start), 0); table.addresses[row]! < end; row++) {
    const file = files[table.files[row]!];
    const line = table.lines[row]!;
    if (!file || line === 0 || isOnlyBraces(file, line)) continue;
    const address = Math.max(table.addresses[row]!, start);
    rows.push({ file, line, address, size: Math.min(table.addresses[row + 1] ?? end, end) - address });
  }
  const last = rows.at(-1);
  if (!last) return undefined;
  const anchor = endsInBranch ? last : rows.reduce((a, b) => (b.size > a.size ? b : a));
  rows = rows.filter((row) => row.file === anchor.file);

  const lines = rows.map((row) => row.line).sort((a, b) => a - b);
  let low = lines.indexOf(anchor.line);
  let high = low;
  while (low > 0 && lines[low]! - lines[low - 1]! <= widestGap) low--;
  while (high < lines.length - 1 && lines[high + 1]! - lines[high]! <= widestGap) high++;
  // The last line is that of the block's last instruction, which is its branch if it has one.
  return { file: anchor.file, line: lines[low]!, endLine: lines[high]!, lastLine: last.line, rows };
}
