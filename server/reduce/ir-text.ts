/** One try at what llvm-reduce gets to last, and one attribute at a time. */
export const withoutAttributeGroups = (ir: string) => ir.replace(/^attributes #\d+ = .*\n| #\d+(?=[ ,]|$)/gm, '');

/** Edits that llvm-reduce does not make, and a maintainer would. Any of them may lose the failure. */
export const tidyingEdits: ((ir: string) => string)[] = [
  (ir) => ir.replace(/^ *uselistorder(_bb)? .*\n/gm, ''),
  (ir) => ir.replace(/^target datalayout = .*\n/m, ''),
  (ir) =>
    ir
      .replace(/^ *;.*\n| +; preds = .*| +; No predecessors!/gm, '')
      .replace(/\n{3,}/g, '\n\n')
      .replace(/\n\n}/g, '\n}')
      .trim() + '\n',
];

export const withoutTriple = (ir: string) => ir.replace(/^target triple = .*\n/m, '');

/** How often the IR uses what makes undefined behaviour easy to reach. */
export const countHazards = (ir: string) => ir.match(/(?<![%@\w.])(undef|poison|unreachable)\b/g)?.length ?? 0;
