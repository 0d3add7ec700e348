// Finds the condition or the statement at a line of the compiler's source.
import { withLiteralsMasked } from '../../base/cpp-source';

export interface Condition {
  line: number;
  endLine: number;
  text: string;
  /** The lines that run when it holds, where they are lines of their own. */
  body?: { line: number; endLine: number };
}

const longestCondition = 24;

/** The condition of the innermost `if`, `while` or `for` that includes this line. */
export function conditionAt(lines: string[], line: number): Condition | undefined {
  for (let first = line; first > Math.max(0, line - longestCondition); first--) {
    const keyword = /\b(if|while|for)\s*(?:constexpr\s*)?\(/.exec(withLiteralsMasked(lines[first - 1] ?? ''));
    if (!keyword) continue;
    const open = { line: first, column: keyword.index + keyword[0].length - 1 };
    const close = scan(lines, open, (character, depth) => character === ')' && depth === 0);
    if (!close || close.line < line) continue;
    const parts = lines.slice(first - 1, close.line);
    parts[parts.length - 1] = parts.at(-1)!.slice(0, close.column);
    parts[0] = parts[0]!.slice(open.column + 1);
    const inner = oneLine(parts);
    const text = keyword[1] === 'for' ? `for (${inner})` : inner;
    return {
      line: first,
      endLine: close.line,
      text,
      // Thousands of conditions are read for one ranking, and only a few bodies.
      get body() {
        return keyword[1] === 'if' ? bodyAfter(lines, close) : undefined;
      },
    };
  }
  return undefined;
}

/** The whole statement that includes this line, such as a `return` of several lines. */
export function statementAt(lines: string[], line: number): Condition {
  const ends = (at: number) => /(^|[;{}]|^\s*(#.*|else|(case .*|default):))\s*$/.test(lines[at - 1] ?? '');
  let [first, last] = [line, line];
  while (line - first < longestCondition && !ends(first - 1) && conditionAt(lines, first - 1)?.endLine !== first - 1)
    first--;
  while (last - line < longestCondition && !ends(last)) last++;
  return { line: first, endLine: last, text: oneLine(lines.slice(first - 1, last)).replace(/\s*[;{]$/, '') };
}

/** Whether a line does something that a reader could blame. */
export const isTelling = (text = '') =>
  !/^[\s{}();]*(else[\s{]*)?$|^\s*(#|(\+\+\s*Num\w+|Num\w+\s*(\+\+|\+=.*));|LLVM_DEBUG\b|<<)/.test(text);

interface Position {
  line: number;
  column: number;
}

const oneLine = (lines: string[]) => lines.join(' ').replace(/\s+/g, ' ').replace(/\( /g, '(').trim();

/** The first character from `start` on that passes the test, which gets the depth of brackets after it. */
function scan(lines: string[], start: Position, test: (character: string, depth: number) => boolean) {
  let depth = 0;
  for (let line = start.line; line <= lines.length; line++) {
    const text = withLiteralsMasked(lines[line - 1]!);
    for (let column = line === start.line ? start.column : 0; column < text.length; column++) {
      const character = text[column]!;
      depth += Number('({'.includes(character)) - Number(')}'.includes(character));
      if (test(character, depth)) return { line, column };
    }
  }
  return undefined;
}

function bodyAfter(lines: string[], close: Position): Condition['body'] {
  if (!/^\s*\{?\s*$/.test(lines[close.line - 1]!.slice(close.column + 1))) return undefined;
  const start = { line: close.line, column: close.column + 1 };
  const end = scan(lines, start, (character, depth) => ';}'.includes(character) && depth <= 0);
  // A closing brace shares its line with the `else` that follows.
  const endLine = end ? end.line - Number(lines[end.line - 1]![end.column] === '}') : 0;
  // An empty body runs no block, so nothing shows whether it was taken.
  return lines.slice(close.line, endLine).some((text) => isTelling(text))
    ? { line: close.line + 1, endLine }
    : undefined;
}
