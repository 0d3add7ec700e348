// Reads what clang printed up to a crash of its front end.
import type { Reproducer } from '../../../input/types';

export interface SourcePlace {
  file: string;
  line: number;
  column: number;
}

export interface Message extends SourcePlace {
  severity: string;
  text: string;
}

/** Lines count from the start of the code, so code from an issue must not go by the name. */
export const sourceNameOf = ({ name, language }: Reproducer) =>
  /\.(c|cc|cpp|cxx|c\+\+|ii?|h|hpp)$/i.test(name) ? name : `source.${language}`;

const placeOf = ([file, line, column]: (string | undefined)[]): SourcePlace => ({
  file: file!,
  line: Number(line),
  column: Number(column),
});

// a.cpp:3:7: error: unknown type name 'T'
export function messagesIn(stderr: string): Message[] {
  const found = stderr
    .replace(/^(PLEASE submit|Stack dump:)[^]*/m, '')
    .matchAll(/^(\S.*?):(\d+):(\d+): (?:fatal )?(error|warning|note): (.*)/gm);
  return Array.from(found, (match) => ({ ...placeOf(match.slice(1)), severity: match[4]!, text: match[5]! }));
}

export const errorsIn = (stderr: string) => messagesIn(stderr).filter(({ severity }) => severity === 'error');

// 1.	a.cpp:4:1: current parser token '}'
// 2.	a.cpp:2:6: instantiating function definition 'f<int>'
/** What clang says that it was doing: the parser's token, and then its other work, outermost first. */
export function activitiesIn(stderr: string): { text: string; place?: SourcePlace }[] {
  return Array.from(stderr.matchAll(/^\d+\.\t(?!Program arguments)(.*)/gm), ([, text]) => {
    const place = /^(.*?):(\d+):(\d+)(?: <Spelling=.*?>)?: /.exec(text!);
    return { text: text!, place: place ? placeOf(place.slice(1)) : undefined };
  });
}

/** The parser's token is the nearest place, unless clang has gone back to an earlier declaration. */
export function placeOfCrash(stderr: string): SourcePlace | undefined {
  const placed = activitiesIn(stderr).filter(({ place }) => place);
  const elsewhere = placed.findLast(
    ({ text }) => !/: (current parser token|at annotation token|parsing |in compound statement)/.test(text),
  );
  return (elsewhere ?? placed[0])?.place;
}
