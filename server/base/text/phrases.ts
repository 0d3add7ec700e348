// Small helpers for wording and laying out plain text.

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

export const shorten = (text: string, most: number) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);

export const fileOf = (path: string) => path.slice(path.lastIndexOf('/') + 1);

/** Such as "GVN.cpp:744". */
export const placeOf = ({ path, line }: { path: string; line: number }) => `${fileOf(path)}:${line}`;

export const indent = (text: string, columns = 2) => text.replace(/^(?=.)/gm, ' '.repeat(columns));

/** A titled block, or nothing when there are no lines. */
export function section(title: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : [`${title}\n${indent(lines.join('\n'))}`];
}
