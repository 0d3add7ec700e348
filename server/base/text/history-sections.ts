// Writes a failure's recent commits and affected compilers as text.
import type { Audience } from '../diagnostics/voice';
import type { FailureHistory } from '../protocol/verdicts';
import { section } from './phrases';
import { notesFor } from './report-text';

const words = { fail: 'fails', pass: 'passes', other: 'cannot tell' };

export function historyText(history: FailureHistory, audience: Audience): string {
  const commits = history.commits.map(
    (it) => `${it.hash.slice(0, 12)} ${it.date} ${it.author}: ${it.subject} (${it.functions.join(', ')})`,
  );
  const versions = history.versions.map(({ toolchain, version, outcome, summary }) => {
    const why = outcome === 'other' ? `. ${summary.split('\n')[0]}` : '';
    return `${version} (${toolchain}): ${words[outcome]}${why}`;
  });
  const notes = notesFor(history, audience).map((note) => `- ${note}`);
  return [
    ...section('Recent commits to the suspects, likeliest function first', commits),
    ...section('Installed compilers', versions),
    ...section('Notes', notes),
  ].join('\n\n');
}
