// Finds the compiler commands in RUN lines, comments and other text.
import { passDriverOf } from '../base/protocol/pass-drivers';
import type { Language } from '../base/protocol/report';
import { commandsInLine, type FoundCommand } from './commands';
import { dejagnuCommands } from './dejagnu';
import { isC } from './language';
import { limits } from './limits';
import { joinContinued, numberLines, type Line } from './lines';
import { commandsInSentence, hasEnglish } from './sentences';

// ; RUN: opt -S < %s \
const runLine = /^[\s;/*#]*RUN:(.*)$/s;
// 0.	Program arguments: /usr/bin/opt -passes=gvn a.ll
const stackDump = /Program arguments: (.*)$/s;
// $    %    [512] %    me@host:~/llvm$    [me@host llvm]$    PS C:\llvm>    ❯    $opt
export const prompt =
  /^(?:\(\w{1,40}\) )?(?:(?:\[[^\]]{1,80}\] ?[$%#]|[\w.-]{1,40}@[^$%#]{1,200}[$%#]|(?:PS )?[A-Z]:\\[^>]{0,200}>|[\w.:~/-]{0,80}\$|[%>❯➜])(?: +|$)|(?:[\w.-]{1,40}@[^$%#]{1,200})?[$>](?=[./~]|(?:opt|llc|clang|gcc|g\+\+|cat|bin\/)(?!\S{0,200} = comdat)))/;
// Reproduce with: opt …
const label = /^[A-Za-z][A-Za-z ]{0,40}: +/;

/** The commands in a source file's comments. RUN lines come first. */
export function commandsInSource(text: string, language: Language, firstLine = 1): FoundCommand[] {
  const comments = commentLines(text, language, firstLine);
  const isRun = ({ text }: Line) => runLine.test(text);
  const runLines = comments.filter(isRun).map((line) => ({ ...line, text: runLine.exec(line.text)![1]! }));
  return [
    ...joinContinued(runLines)
      .slice(0, limits.commands)
      .flatMap((line, index) => commandsInLine(line.text, `RUN line ${index + 1}`)),
    ...commandsInLines(
      comments.filter((line) => !isRun(line)),
      (line) => `the comment on line ${line}`,
    ),
    ...(isC(language) ? dejagnuCommands(comments.map(({ text }) => text)) : []),
  ];
}

/** The commands among lines of any text: alone, after a prompt or a stack dump's lead, or within a sentence. */
export function commandsInLines(lines: Line[], describe: (line: number) => string): FoundCommand[] {
  const found: FoundCommand[] = [];
  for (const { text, number } of joinContinued(lines)) {
    if (/opt|llc|clang|cc|g\+\+/i.test(text)) found.push(...commandsInText(text, describe(number)));
    if (found.length >= limits.commands) break;
  }
  return found;
}

function commandsInText(text: string, origin: string): FoundCommand[] {
  const dumped = stackDump.exec(text)?.[1];
  if (dumped) return commandsInLine(dumped, origin);
  // Backticks separate inline code from the sentence around it.
  return text.split(/`+/, limits.commands).flatMap((part) => {
    const command = part.trim().replace(label, '').replace(prompt, '');
    const whole = hasEnglish(command.replace(/'[^']*'|"[^"]*"|\s#.*/g, '')) ? [] : commandsInLine(command, origin);
    return whole.length > 0 ? whole : commandsInSentence(command).flatMap((phrase) => commandsInLine(phrase, origin));
  });
}

const commentIn = { c: /\/\/.*|\/\*[^]*?(?:\*\/|$)/g, ir: /^[ \t]*;.*/gm, mir: /^[ \t]*[#;].*/gm };

/** Comment text without its markers. In C, `/*` inside a string opens one too, which only finds more to ignore. */
function commentLines(text: string, language: Language, firstLine: number): Line[] {
  const comments: Line[] = [];
  let number = firstLine;
  let position = 0;
  for (const match of text.matchAll(
    commentIn[isC(language) || passDriverOf(language) ? 'c' : language === 'mir' ? 'mir' : 'ir'],
  )) {
    for (; position < match.index; position++) if (text.charCodeAt(position) === 10) number++;
    for (const line of numberLines(match[0].replace(/\*\/$/, ''), number)) {
      comments.push({ ...line, text: line.text.replace(/^\s*(;+|#+|\/\/+|\/?\*+)/, '') });
    }
  }
  return comments;
}
