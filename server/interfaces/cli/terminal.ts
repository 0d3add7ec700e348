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

export function indent(text: string, columns = 2): string {
  return text.replace(/^(?=.)/gm, ' '.repeat(columns));
}

/** A titled block, or nothing when there are no lines. */
export function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [`${title}\n${indent(lines.join('\n'))}`];
}

/** Pads all columns but the last to one width. */
export function table(rows: readonly (readonly string[])[]): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => Math.min(row[column]!.length, 60)));
  const widths = rows[0]?.map((_, column) => width(column)) ?? [];
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column]!))
      .join('  ')
      .trimEnd(),
  );
}

export { counted } from '../../base/text/fix-sections';
