// Lists the instructions of a module as the lines that an edit can rewrite.
import { instructionsOf } from './model';
import { readModule } from './reader';

/** An instruction, as the line that an edit rewrites. */
export interface EditSite {
  /** Index of its line. */
  index: number;
  text: string;
  /** `%sum` */
  result?: string;
  opcode: string;
  /** The result's type, if it is a scalar or a vector. */
  type?: string;
  /** The operands that are named values. */
  locals: { name: string; type: string }[];
  /** Lines of its function's `define` and closing brace. */
  functionStart: number;
  functionEnd: number;
}

export function editSites(lines: string[]): EditSite[] {
  return [...readModule(lines.join('\n')).functions.values()].flatMap((within) => {
    const functionStart = within.line - 1;
    const functionEnd = functionStart + within.text.split('\n').length - 1;
    return instructionsOf(within)
      .filter(({ line }) => line > within.line)
      .map(({ line, text, result, opcode, type, operands }) => ({
        index: line - 1,
        text: lines[line - 1]!,
        result: text.startsWith('%') ? result : undefined,
        opcode,
        type: /^(int|float|ptr|vector)$/.test(type.kind) ? type.text : undefined,
        locals: operands.flatMap((it) => (it.kind === 'local' ? [{ name: it.name, type: it.type.text }] : [])),
        functionStart,
        functionEnd,
      }));
  });
}
