// Prints text, JSON and tables safely.
import { printable, unprintable } from '../../base/text/printable';

export function print(text: string): void {
  process.stdout.write(`${printable(text).trimEnd()}\n`);
}

/** A document keeps every byte on its way to a file or a pipe. */
export function printDocument(text: string): void {
  process.stdout.write(process.stdout.isTTY ? printable(text) : text);
}

export function printError(text: string): void {
  process.stderr.write(`${printable(text).trimEnd()}\n`);
}

export function toJson(value: unknown): string {
  const escape = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `${JSON.stringify(value, null, 2).replace(unprintable, escape)}\n`;
}

/** Prints a command's result, as JSON if that was asked for. */
export function printResult<T>(result: T, { json }: { json?: boolean }, asText: (result: T) => string): void {
  if (json) printDocument(toJson(result));
  else print(asText(result));
}

/** Pads all columns but the last to one width. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => Math.min(row[column]!.length, 60)));
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  const padded = (cell: string, column: number) => cell.padEnd(widths[column]!);
  return rows.map((row) => row.map(padded).join('  ').trimEnd());
}
