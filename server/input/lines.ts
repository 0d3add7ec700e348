// Text as numbered lines.

export interface Line {
  text: string;
  /** From 1. */
  number: number;
}

export function numberLines(text: string, first = 1): Line[] {
  return text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) => ({ text: line, number: first + index }));
}

export function textOf(lines: readonly Line[]): string {
  return `${lines.map(({ text }) => text).join('\n')}\n`;
}

/** Joins each line that ends in a backslash to the next. */
export function joinContinued(lines: readonly Line[]): Line[] {
  const joined: Line[] = [];
  let open: Line | undefined;
  for (const line of lines) {
    const text = line.text.trim();
    const continues = text.endsWith('\\');
    const part = continues ? text.slice(0, -1) : text;
    if (open) open.text += ` ${part}`;
    else joined.push((open = { text: part, number: line.number }));
    if (!continues) open = undefined;
  }
  return joined;
}
