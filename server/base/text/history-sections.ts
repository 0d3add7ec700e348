import type { Section } from './fix-sections';
import type { FailureHistory } from '../protocol/verdicts';

const words = { fail: 'fails', pass: 'passes', other: 'cannot tell' };

export function historySections({ commits, versions, notes }: FailureHistory): Section[] {
  return [
    {
      title: 'Recent commits to the suspects, likeliest function first',
      lines: commits.map(
        (it) => `${it.hash.slice(0, 12)} ${it.date} ${it.author}: ${it.subject} (${it.functions.join(', ')})`,
      ),
    },
    {
      title: 'Installed compilers',
      lines: versions.map(({ toolchain, version, outcome, summary }) => {
        const why = outcome === 'other' ? `. ${summary.split('\n')[0]}` : '';
        return `${version} (${toolchain}): ${words[outcome]}${why}`;
      }),
    },
    { title: 'Notes', lines: notes.map((note) => `- ${note}`) },
  ].filter(({ lines }) => lines.length > 0);
}
