// Recognises a compiler's complaint about its input or flags.
import { diagnostic } from '../../base/diagnostics';
import { FaultlineError } from '../../base/diagnostics/errors';
import type { Session } from '../session';
import type { Compiled } from './types';

/** A tool ended with a complaint about its input or flags. */
export class Refusal extends FaultlineError {
  constructor(
    readonly data: { tool: string; name: string; lines: string[] },
    /** What the tool printed, from its first error on. */
    readonly complaint: string,
  ) {
    super(diagnostic('refused', data), 'edit-command');
  }
}

/** Gives the source the name that the user knows, in place of its copy's. */
export const withSourceName = (text: string, name: string, { scratch }: Session) =>
  text
    .split(scratch.directory)
    .map((part, index) => (index === 0 ? part : part.replace(/^\/\w+\.\w+/, () => name)))
    .join('');

export function refusal(first: string, source: string, { process, ran }: Compiled, session: Session): Refusal {
  const [tool, name] = [ran?.tool ?? first, ran?.on ?? source];
  const lines = withSourceName(process.stderr, name, session)
    .replace(/^\S*\/[\w-]+: (?=\S)/gm, '')
    .replace(/^(PLEASE submit|Stack dump:)[^]*/m, '')
    .trim()
    .split('\n');
  const firstError = Math.max(0, lines.findIndex((line) => /\berror\b(?!: input module is broken)|ERROR|not a recognized/.test(line))); // prettier-ignore
  const shown = [...new Set(lines.slice(firstError))].slice(0, 6).map((line) => line.slice(0, 300));
  return new Refusal({ tool, name, lines: shown }, lines.slice(firstError, firstError + 100).join('\n'));
}

export function isRefusal({ output, crash, process }: Compiled): boolean {
  return output === undefined && !crash && !process.stopped;
}
