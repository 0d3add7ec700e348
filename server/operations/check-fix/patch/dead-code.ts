// Detects a patch that keeps code from ever running.
import type { Token } from '../../../base/cpp-source';
import type { EditedFile } from './edited-file';
import { ifsOn, operandsOf, statementEnd, textOf, unmatched } from './statements';

/** Code that is still there, and that the edit keeps from ever running. */
export interface DeadCode {
  /** What does so, and its line in the edited file. */
  cause: string;
  line: number;
  /** The code's lines before the edit. Absent where it lies elsewhere. */
  lines?: { from: number; to: number };
}

const jump = /^(return|continue|break|goto)$/;

/** A fix that narrows a transform adds a condition that can go either way, and so has none of this. */
export function deadCodeIn(file: EditedFile): DeadCode[] {
  const { after, added } = file;
  const found: DeadCode[] = [];
  const add = (cause: string, start: number, first: number, last: number) => {
    const code = after.slice(first, last + 1).filter(({ text }) => !/^[#;{}]/.test(text));
    if (code.length === 0) return;
    const [from, to] = [file.lineBefore(code[0]!.line), file.lineBefore(code.at(-1)!.line)];
    // What takes the place of removed lines starts where they did.
    let earliest = from;
    while (added.has(code[0]!.line) && file.removed.has(earliest - 1)) earliest--;
    found.push({ cause, line: after[start]!.line, lines: { from: earliest, to } });
  };
  const addRestOfBlock = (cause: string, start: number, end: number) => {
    const blockEnd = unmatched(after, end + 1);
    const entry = after.slice(end + 1, blockEnd).findIndex((_, offset) => isEntry(after, end + 1 + offset, offset));
    add(cause, start, end + 1, entry < 0 ? blockEnd - 1 : end + entry);
  };

  after.forEach(({ text, line }, at) => {
    if (!added.has(line)) return;
    if (jump.test(text) && /^[;:{}]$/.test(after[at - 1]?.text ?? '')) {
      addRestOfBlock(`an unconditional ${text}`, at, statementEnd(after, at));
    } else if (/^#\s*if\s+(0|false)\b/.test(text)) {
      const end = after.findIndex((each, index) => index > at && /^#\s*(else|elif|endif)/.test(each.text));
      add('#if 0', at, at + 1, end - 1);
    }
  });
  for (const { start, condition, body, end } of ifsOn(after, (line) => added.has(line))) {
    const value = constantValue(condition);
    if (value === false) add('a condition that is always false', start, start + 2, end);
    else if (value && leaves(body)) addRestOfBlock('a condition that is always true', start, end);
  }
  return [...found, ...optionsTurnedOff(file)];
}

/** A label, or a branch of the preprocessor, by which code after a jump can still be reached. */
function isEntry(tokens: readonly Token[], at: number, offset: number): boolean {
  const { text } = tokens[at]!;
  const isLabel = /^[;}]$/.test(tokens[at - 1]!.text) && tokens[at + 1]?.text === ':';
  return isLabel || text === 'case' || text === 'default' || (offset === 0 && /^#\s*(el|endif)/.test(text));
}

function leaves(body: readonly Token[]): boolean {
  for (let at = 0; at < body.length; at = statementEnd(body, at) + 1) if (jump.test(body[at]!.text)) return true;
  return false;
}

function constantValue(condition: readonly Token[]): boolean | undefined {
  for (const [operator, decisive] of [
    ['||', true],
    ['&&', false],
  ] as const) {
    const operands = operandsOf(condition, operator);
    if (operands.length === 1) continue;
    const values = operands.map(constantValue);
    return values.includes(decisive) ? decisive : values.includes(undefined) ? undefined : !decisive;
  }
  const [, signs, literal] = /^([(! ]*)(true|false|nullptr|0|1)[) ]*$/.exec(textOf(condition)) ?? [];
  return literal === undefined ? undefined : /true|1/.test(literal) === (signs!.split('!').length % 2 === 1);
}

/** `cl::opt<bool> EnableFoo("enable-foo", cl::init(true))`, and the like. */
function optionsTurnedOff({ before, after, added }: EditedFile): DeadCode[] {
  const switchesOf = (tokens: Token[]) =>
    tokens.flatMap(({ text }, at) => {
      if (text !== 'opt' || textOf(tokens.slice(at + 1, at + 4)) !== '< bool >') return [];
      const declaration = tokens.slice(at + 4, statementEnd(tokens, at));
      const name = declaration[0]!.text;
      const on = /init \( true \)/.test(textOf(declaration)) !== /^(Disable|No[A-Z]|Skip)/.test(name);
      return [{ name, on, line: declaration.find(({ line }) => added.has(line))?.line ?? declaration[0]!.line }];
    });
  const wereOn = new Set(switchesOf(before).flatMap(({ name, on }) => (on ? [name] : [])));
  return switchesOf(after)
    .filter(({ name, on }) => !on && wereOn.has(name))
    .map(({ name, line }) => ({ cause: `a new default for ${name}`, line }));
}
