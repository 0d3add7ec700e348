import type { FixResult } from '../../server/protocol/operations';

/** The whole result of a check as plain text, with the patch last. */
export function fixDetails(result: FixResult): string {
  const { reproducer, witnesses, lit } = result;
  const section = (title: string, lines: string[] = []) =>
    lines.length > 0 ? [title, ...lines.map((line) => line.replace(/^/gm, '  '))].join('\n') : '';
  const errors = result.compileErrors.map(({ path, line, column, message }) => `${path}:${line}:${column}: ${message}`);
  const failing = witnesses?.stillFailing ?? [];
  return [
    result.summary,
    section('Changed files', result.changedFiles),
    section('Compile errors', errors),
    reproducer && section('Reproducer', [reproducer.summary]),
    witnesses && section('Similar inputs that failed', [`${failing.length} of ${witnesses.total} still fail`]),
    ...failing.map(({ description, text }) => section(`Still failing: ${description}`, [text.trimEnd()])),
    lit && section('Regression tests', [`${lit.total} run in ${lit.directories.join(', ')}`]),
    section('New failures', lit?.newFailures),
    section('Failed before the edit too', lit?.failedBefore),
    section('Notes', result.notes),
    result.patch,
  ]
    .filter(Boolean)
    .join('\n\n');
}
