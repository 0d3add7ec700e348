// Rewrites IR from a newer LLVM so that an older one accepts it.
import { intrinsicRules } from './intrinsics';
import type { Rule } from './rule';
import { syntaxRules, unknownWordRule } from './syntax';

interface OlderIr {
  ir: string;
  /** What was done, as in "captures(none) as nocapture". */
  change: string;
  /** Whether it means just what it meant. */
  exact: boolean;
}

// a.ll:3:21: error: expected ')' at end of argument list
const located = /:(\d+):(\d+): (?:error: )?(.*)/;

/**
 * Respells the one thing that an older LLVM's complaint points at, wherever the IR has it. Every line stays in its
 * place. Undefined where no newer spelling is to blame.
 */
export function olderIr(ir: string, complaint: string): OlderIr | undefined {
  const [, number, column, message = ''] = located.exec(complaint) ?? [];
  const lines = ir.split('\n');
  const line = lines[Number(number) - 1];
  const at = Number(column) - 1;
  const pointsAt = ({ pattern }: Rule) =>
    [...line!.matchAll(pattern)].some((match) => match.index <= at && at < match.index + match[0].length);
  // The verifier names no line, but quotes the call.
  const rules =
    line === undefined
      ? intrinsicRules.filter(({ pattern }) => complaint.search(pattern) >= 0)
      : [...intrinsicRules, ...syntaxRules, ...unknownWordRule(line.slice(at), message)].filter(pointsAt);
  for (const { pattern, rewrite, change, exact } of rules) {
    const older = lines.map((each) => (each.search(pattern) < 0 ? each : withAnAttribute(rewrite(each)))).join('\n');
    if (older !== ir) return { ir: older, change, exact };
  }
  return undefined;
}

/** An empty group is an error. */
function withAnAttribute(line: string): string {
  return line.replace(/^(\s*attributes #\d+ = \{)\s*\}/, '$1 "none" }');
}
