import { splitWords } from '../protocol/shell-words';

export interface SimpleCommand {
  words: string[];
  /** The file after `<`. */
  stdin?: string;
  /** The file after `>`. */
  stdout?: string;
}

// |   |&   ||   &&   ;   <   >   >>   2>&1   &>   <<
const operator = /\|[|&]?|&&|;|\d?>&[\d-]|[\d&]?>>?|<<?-?(?!source>)|&/y;

/** Reads a line as the pipes that a shell would run. Nothing is expanded, and nothing is run. */
export function parseShellLine(line: string): SimpleCommand[][] {
  let command: SimpleCommand = { words: [] };
  const pipes = [[command]];
  let redirection: string | undefined;
  for (let index = 0; index < line.length && line[index] !== '#';) {
    operator.lastIndex = index;
    const found = operator.exec(line)?.[0];
    if (/\s/.test(line[index]!)) {
      index++;
    } else if (found) {
      index += found.length;
      redirection = /[<>]-?$/.test(found) ? found : undefined;
      if (/[<>]/.test(found)) continue;
      command = { words: [] };
      if (found === '|' || found === '|&') pipes.at(-1)!.push(command);
      else pipes.push([command]);
    } else {
      const end = endOfWord(line, index);
      const words = splitWords(line.slice(index, end));
      if (redirection === '<') command.stdin = words[0];
      else if (redirection === '>') command.stdout = words[0];
      else if (!redirection) command.words.push(...words);
      redirection = undefined;
      index = end;
    }
  }
  return pipes.map((pipe) => pipe.filter(({ words }) => words.length > 0)).filter((pipe) => pipe.length > 0);
}

/** Stack dumps and people leave `-passes=simplifycfg<a;b>` unquoted, so brackets in a pipeline are no operators. */
function endOfWord(line: string, start: number): number {
  if (line.startsWith('<source>', start)) return start + '<source>'.length;
  let quote: string | undefined;
  let depth = 0;
  for (let index = start; index < line.length; index++) {
    const character = line[index]!;
    if (character === '\\' && quote !== "'") index++;
    else if (quote) quote = character === quote ? undefined : quote;
    else if (character === '"' || character === "'") quote = character;
    else if (/\s/.test(character)) return index;
    else if (character === '<' && /^<[^\s>]*>/.test(line.slice(index, index + 1000))) depth++;
    else if (character === '>' && depth > 0) depth--;
    else if (depth === 0 && index > start && '|&;<>'.includes(character)) return index;
  }
  return line.length;
}
