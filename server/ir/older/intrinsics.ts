// Rules that rewrite calls of intrinsics for older releases of LLVM.
import { afterClosing, splitOutside } from '../brackets';
import type { Rule } from './rule';

/** `older` gets the operands of a call or the parameters of a declaration, and gives undefined for an older one. */
function intrinsicRule(
  name: RegExp,
  change: string,
  older: (operands: string[], isDeclaration: boolean, callee: string) => string[] | undefined,
): Rule {
  const pattern = new RegExp(`@llvm\\.${name.source}[\\w.]*`, 'g');
  const rewrite = (line: string) => {
    const [match] = line.matchAll(pattern);
    const start = match!.index + match![0].length;
    if (line[start] !== '(') return line;
    const end = afterClosing(line, start);
    const operands = older(splitOutside(line.slice(start + 1, end - 1), ','), /^\s*declare /.test(line), match![0]);
    return operands ? `${line.slice(0, start)}(${operands.join(', ')})${line.slice(end)}` : line;
  };
  return { pattern, rewrite, change, exact: true };
}

export const intrinsicRules: Rule[] = [
  intrinsicRule(/lifetime\.(?:start|end)/, 'llvm.lifetime with a size of -1', (operands, isDeclaration) =>
    operands.length === 1 ? [isDeclaration ? 'i64 immarg' : 'i64 -1', ...operands] : undefined,
  ),
  intrinsicRule(
    /masked\.(?:load|store|gather|scatter)/,
    'llvm.masked with its alignment as an operand',
    (operands, isDeclaration, callee) => {
      if (operands.length !== 3) return undefined;
      const at = /store|scatter/.test(callee) ? 1 : 0;
      const [attribute = '', bytes = '1'] = / align (\d+)/.exec(operands[at]!) ?? [];
      const pointer = operands[at]!.replace(attribute, '');
      return operands.toSpliced(at, 1, pointer, isDeclaration ? 'i32 immarg' : `i32 ${bytes}`);
    },
  ),
];
