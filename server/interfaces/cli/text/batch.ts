// Writes a batch's summary for the terminal.
import type { BatchGroup, BatchSummary } from '../../../base/protocol/operations';
import { counted, section } from '../../../base/text/phrases';
import { table } from '../terminal';

const shownPaths = 5;
const shownProblems = 10;
const titles = {
  'not-reproduced': 'Did not reproduce',
  'cannot-judge': 'Could not be judged',
  'bad-input': 'Could not be read',
  error: 'Stopped by an error, to be tried again on the next run',
} as const;

export function batchText({ counts, groups, notIsolated }: BatchSummary): string {
  const total = counts.isolated + notIsolated.length;
  const problems = Object.entries(titles).flatMap(([status, title]) => {
    const results = notIsolated.filter((result) => result.status === status);
    const lines = results.map(({ path, message }) => `${path}: ${message.split('\n', 1)[0]!.slice(0, 300)}`);
    return section(`${title} (${results.length})`, firstOf(lines, shownProblems));
  });
  return [
    `Isolated ${counts.isolated} of ${counted(total, 'reproducer')}, in ${counted(groups.length, 'group')}.`,
    ...groups.flatMap(groupText),
    ...problems,
  ].join('\n\n');
}

function groupText(group: BatchGroup, index: number): string[] {
  const paths = group.reproducers.map(({ path }) => path);
  const rows = [
    ['Passes', group.guilty.join(', ')],
    ['Function', group.function ? `${group.function.name} in ${group.function.path}` : ''],
    ['Files', firstOf(paths, shownPaths).join(', ')],
    ['Report', group.reproducers[0]!.report],
  ];
  const title = `${index + 1}. ${counted(paths.length, 'reproducer')}, ${group.kind}: ${group.summary}`;
  return section(title, table(rows.filter(([, value]) => value)));
}

function firstOf(items: string[], count: number): string[] {
  return items.length > count ? [...items.slice(0, count), `and ${items.length - count} more (see --json)`] : items;
}
