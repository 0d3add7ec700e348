// A diagnostic is a code, a severity and data. Code branches on the code, and `messages/` holds all the words.
import { printable } from '../text/printable';
import { messages, type Code, type DataOf } from './messages';
import { Voice, type Audience, type Diagnostic, type Group } from './voice';

export type { Code, DataOf, Diagnostic };

/** The data may be left out where a message has none. */
export type DataArgument<C extends Code> = object extends DataOf<C> ? [data?: DataOf<C>] : [data: DataOf<C>];

const entries = new Map(
  messages.flatMap((area) =>
    Object.entries(area).flatMap(([group, wordings]) =>
      Object.entries<(data: never, say: Voice) => string>(wordings).map(
        ([code, words]) => [code, { group: group as Group, words }] as const,
      ),
    ),
  ),
);

export const groupOf = (code: string) => entries.get(code)!.group;

export function diagnostic<C extends Code>(code: C, ...[data]: DataArgument<C>): Diagnostic {
  const group = groupOf(code);
  return { code, severity: group === 'note' || group === 'warning' ? group : 'error', data: data ?? {} };
}

export const isCode = <C extends Code>(it: Diagnostic | undefined, code: C): it is Diagnostic & { data: DataOf<C> } =>
  it?.code === code;

/** The words for one reader, and the ways out that they name. */
export function worded(given: Diagnostic, audience: Audience = 'terminal') {
  const say: Voice = new Voice(audience, ({ code, data }) => entries.get(code)!.words(data as never, say));
  return { text: printable(say.words(given)), waysOut: [...say.waysOut] };
}

export const wordsOf = (given: Diagnostic, audience?: Audience) => worded(given, audience).text;

/** The fields of a result: each diagnostic once, with warnings first, and their words in the same order. */
export function withNotes(all: readonly Diagnostic[]): { diagnostics: Diagnostic[]; notes: string[] } {
  const sorted = all.toSorted((a, b) => Number(b.severity === 'warning') - Number(a.severity === 'warning'));
  const byWords = new Map(sorted.map((it) => [wordsOf(it), it]));
  return { diagnostics: [...byWords.values()], notes: [...byWords.keys()] };
}
