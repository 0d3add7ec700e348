import type { FixResult } from './fixes';

export interface Section {
  title: string;
  lines: string[];
}

const shownInBrief = 8;

/** The result of a check as text. In brief, it has no inputs or diffs, and only the start of each list. */
export function fixSections(result: FixResult, isBrief: boolean): Section[] {
  const { reproducer, witnesses, comparison, lit } = result;
  const list = <T>(items: readonly T[] = [], line: (item: T) => string, detail?: (item: T) => string | undefined) => {
    if (!isBrief)
      return items.map((item) => [line(item), detail?.(item)?.trimEnd().replace(/^/gm, '  ') ?? []].flat().join('\n'));
    const more = items.length - shownInBrief;
    return [...items.slice(0, shownInBrief).map(line), ...(more > 0 ? [`and ${more} more`] : [])];
  };
  const sections: Record<string, (string | false | undefined)[]> = {
    'Changed files': result.changedFiles,
    'Compile errors': result.compileErrors.map((it) => `${it.path}:${it.line}:${it.column}: error: ${it.message}`),
    Objections: list(result.objections, ({ message }) => `${message.replace(/^the /, 'The ')}.`),
    [`The reproducer ${reproducer?.passes ? 'passes' : 'does not pass'}`]: [
      reproducer?.before && `Before: ${reproducer.before}`,
      reproducer && `Now: ${reproducer.summary}`,
    ],
    'Its new output': [reproducer?.output && firstLines(reproducer.output, isBrief ? 25 : Infinity)],
    Witnesses: [
      witnesses && `${witnesses.stillFailing.length} of ${witnesses.total} still fail`,
      ...list(
        witnesses?.stillFailing,
        (it) => `${it.description}: ${it.summary}`,
        (it) => it.text,
      ),
    ],
    'Inputs that were right before': [
      comparison && `${comparison.changed.length} of ${comparison.total} changed`,
      ...list(
        comparison?.changed,
        (it) => `${it.name}: ${it.summary}`,
        (it) => it.diff,
      ),
    ],
    'Regression tests': [lit && `${lit.total} run in ${lit.directories.join(', ')}`],
    'New failures': lit?.newFailures ?? [],
    'Failed before the edit too': lit?.failedBefore ?? [],
    Notes: result.notes.map((note) => `- ${note}`),
  };
  return Object.entries(sections)
    .map(([title, lines]) => ({ title, lines: lines.flatMap((line) => line || []) }))
    .filter(({ lines }) => lines.length > 0);
}

function firstLines(text: string, count: number): string {
  const lines = text.trim().split('\n');
  return lines.length > count ? [...lines.slice(0, count), '[…]'].join('\n') : lines.join('\n');
}
