/** Markdown, with the first column to the left and the others to the right. */
export function printTable(title: string, header: string[], rows: (string | number)[][]): void {
  const rule = header.map((_, column) => (column === 0 ? '---' : '--:'));
  const cell = (value: string | number) => (typeof value === 'number' ? figure(value) : value);
  console.log(
    `\n### ${title}\n\n${[header, rule, ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n')}`,
  );
}

export function figure(value: number): string {
  if (!Number.isFinite(value)) return '–';
  return value >= 100 || Number.isInteger(value) ? value.toFixed(0) : value.toFixed(1);
}
