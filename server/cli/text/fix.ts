import type { FixResult } from '../../protocol/operations';
import { section } from '../terminal';

export function fixText(result: FixResult): string {
  const { reproducer, witnesses, lit } = result;
  return [
    result.summary,
    ...section('Changed files', result.changedFiles),
    ...section(
      'Compile errors',
      result.compileErrors.map(({ path, line, column, message }) => `${path}:${line}:${column}: error: ${message}`),
    ),
    ...(reproducer
      ? section(`The reproducer ${reproducer.passes ? 'passes' : 'does not pass'}`, [reproducer.summary])
      : []),
    ...(witnesses
      ? [
          [
            `Witnesses: ${witnesses.stillFailing.length} of ${witnesses.total} still fail`,
            ...witnesses.stillFailing.map(({ description }) => `  ${description}`),
          ].join('\n'),
        ]
      : []),
    ...section('Regression tests', lit ? [`${lit.total} run in ${lit.directories.join(', ')}`] : []),
    ...section('New failures', lit?.newFailures ?? []),
    ...section('Failed before the edit too', lit?.failedBefore ?? []),
    ...section(
      'Notes',
      result.notes.map((note) => `- ${note}`),
    ),
  ].join('\n\n');
}
