// Finds brackets, statements and conditions among C++ tokens.
import type { Token } from '../../../base/cpp-source';

export const textOf = (tokens: readonly Token[]) => tokens.map(({ text }) => text).join(' ');

// `[[` and `]]` are single tokens.
const depthChange = ({ text }: Token) => text.length * (/^[({[]+$/.test(text) ? 1 : /^[)}\]]+$/.test(text) ? -1 : 0);

/** The first bracket from `start` on that closes one from before `start`. */
export function unmatched(tokens: readonly Token[], start: number): number {
  let at = start;
  for (let depth = 0; tokens[at + 1]; at++) {
    if ((depth += depthChange(tokens[at]!)) < 0) break;
  }
  return at;
}

export const closing = (tokens: readonly Token[], opening: number) => unmatched(tokens, opening + 1);

/** The last token of the statement that starts here. An `else` is not part of it. */
export function statementEnd(tokens: readonly Token[], start: number): number {
  const first = tokens[start]?.text ?? '';
  if (first === '{') return closing(tokens, start);
  if (/^(if|for|while|switch)$/.test(first)) return statementEnd(tokens, closing(tokens, start + 1) + 1);
  let at = start;
  while (tokens[at + 1] && tokens[at]!.text !== ';') at = depthChange(tokens[at]!) > 0 ? closing(tokens, at) : at + 1;
  return Math.min(at, tokens.length - 1);
}

export interface IfStatement {
  start: number;
  condition: Token[];
  /** Without its braces. */
  body: Token[];
  end: number;
}

export function ifsOn(tokens: readonly Token[], isWanted: (line: number) => boolean): IfStatement[] {
  return tokens.flatMap(({ text }, start) => {
    if (text !== 'if' || tokens[start + 1]?.text !== '(') return [];
    const close = closing(tokens, start + 1);
    if (!tokens.slice(start, close + 1).some(({ line }) => isWanted(line))) return [];
    const end = statementEnd(tokens, close + 1);
    const body = tokens[close + 1]?.text === '{' ? tokens.slice(close + 2, end) : tokens.slice(close + 1, end + 1);
    return [{ start, condition: tokens.slice(start + 2, close), body, end }];
  });
}

/** The operands of `&&` or `||` that no bracket encloses. */
export function operandsOf(condition: readonly Token[], operator: '&&' | '||'): Token[][] {
  const operands: Token[][] = [[]];
  let depth = 0;
  for (const each of condition) {
    depth += depthChange(each);
    if (depth === 0 && each.text === operator) operands.push([]);
    else operands.at(-1)!.push(each);
  }
  return operands;
}
