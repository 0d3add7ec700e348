import { commandsInLine, type FoundCommand } from './commands';
import { dejagnuCommands } from './dejagnu';
import { limits } from './limits';

export interface Line {
  text: string;
  /** From 1. */
  number: number;
}

// ; RUN: opt -S < %s \
const runLine = /^[\s;/*#]*RUN:(.*)$/s;
// 0.	Program arguments: /usr/bin/opt -passes=gvn a.ll
const stackDump = /Program arguments: (.*)$/s;
// $    %    [512] %    me@host:~/llvm$    [me@host llvm]$    PS C:\llvm>    ❯
export const prompt =
  /^(?:\(\w{1,40}\) )?(?:\[[^\]]{1,80}\] ?[$%#]|[\w.-]{1,40}@[^$%#]{1,200}[$%#]|(?:PS )?[A-Z]:\\[^>]{0,200}>|[\w.:~/-]{0,80}\$|[%>❯➜])(?: +|$)/;
// Reproduce with: opt …
const label = /^[A-Za-z][A-Za-z ]{0,40}: +/;

/** The commands in a source file's comments. RUN lines come first. */
export function commandsInSource(text: string, isIr: boolean): FoundCommand[] {
  const comments = commentLines(text, isIr);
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
    ...(isIr ? [] : dejagnuCommands(comments.map(({ text }) => text))),
  ];
}

/** The commands among lines of any text, each alone on its line or after a prompt, a label or a stack dump's lead. */
export function commandsInLines(lines: Line[], describe: (line: number) => string): FoundCommand[] {
  const found: FoundCommand[] = [];
  for (const { text, number } of joinContinued(lines)) {
    const command = stackDump.exec(text)?.[1] ?? text.trim().replace(label, '').replace(prompt, '');
    // `opt -O2 a.ll`
    found.push(...commandsInLine(/^`([^`]+)`\.?$/.exec(command)?.[1] ?? command, describe(number)));
    if (found.length >= limits.commands) break;
  }
  return found;
}

export function numberLines(text: string, first = 1): Line[] {
  return text.split('\n').map((line, index) => ({ text: line, number: first + index }));
}

function joinContinued(lines: Line[]): Line[] {
  const joined: Line[] = [];
  let open: Line | undefined;
  for (const line of lines) {
    const text = line.text.trim();
    const continues = text.endsWith('\\');
    const part = continues ? text.slice(0, -1) : text;
    if (open) open.text += ` ${part}`;
    else joined.push((open = { text: part, number: line.number }));
    if (!continues) open = undefined;
  }
  return joined;
}

/** Comment text without its markers. In C, `/*` inside a string opens one too, which only finds more to ignore. */
function commentLines(text: string, isIr: boolean): Line[] {
  const comments: Line[] = [];
  let number = 1;
  let position = 0;
  for (const match of text.matchAll(isIr ? /^[ \t]*;.*/gm : /\/\/.*|\/\*[^]*?(?:\*\/|$)/g)) {
    for (; position < match.index; position++) if (text.charCodeAt(position) === 10) number++;
    for (const line of numberLines(match[0].replace(/\*\/$/, ''), number)) {
      comments.push({ ...line, text: line.text.replace(/^\s*(;+|\/\/+|\/?\*+)/, '') });
    }
  }
  return comments;
}
