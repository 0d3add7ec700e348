// Detects a patch that removes, weakens or skips the failing assertion.
import type { Token } from '../../../base/cpp-source';
import type { EditedFile } from './edited-file';
import { closing, ifsOn, statementEnd, textOf, type IfStatement } from './statements';

export interface AssertionChange {
  /**
   * `handled`: the code now tests for what the assertion ruled out, so what follows can still rely on it.
   * `unchecked`: a checked cast became one that checks nothing.
   */
  how: 'removed' | 'changed' | 'skipped' | 'unchecked' | 'handled';
  /** In the edited file. */
  line: number;
}

interface Assertion {
  start: number;
  end: number;
  /** Without its message. */
  condition: Token[];
}

const assertionName =
  /^(assert|abort|llvm_unreachable|report_fatal_error|reportFatal\w+Error|gcc_(checking_)?assert|gcc_unreachable|internal_error)$/;
const notTerms = /^(\W.*|\d+|auto|const|isa|cast|dyn_cast|nullptr|true|false|std|llvm)$/;
/** How far from an assertion a test can be, and still be taken for its stand-in. */
const nearLines = 25;

function assertionsIn(tokens: readonly Token[]): Assertion[] {
  return tokens.flatMap(({ text }, start) => {
    if (!assertionName.test(text) || tokens[start + 1]?.text !== '(') return [];
    const close = closing(tokens, start + 1);
    const inner = tokens.slice(start + 2, close);
    const isMessage = (at: number) => !!inner[at]?.text.startsWith('"');
    const condition = inner.filter(({ text }, at) => !isMessage(at) && !(text === '&&' && isMessage(at + 1)));
    return [{ start, end: statementEnd(tokens, start), condition }];
  });
}

function withoutAssertions(tokens: readonly Token[]): Token[] {
  const assertions = assertionsIn(tokens);
  return tokens.filter((_, at) => !assertions.some(({ start, end }) => start <= at && at <= end));
}

const doesWork = (tokens: readonly Token[]) =>
  withoutAssertions(tokens).some(({ text }) => !/^([;{}]|::?|std)$/.test(text));

/** What the edit does to the check that was running at this line of the old file when the compiler stopped. */
export function assertionChangeAt(file: EditedFile, lineBefore: number): AssertionChange | undefined {
  const { before, after, added, removed } = file;
  const line = file.lineAfter(lineBefore);
  const isNewAndNear = (other: number) => added.has(other) && Math.abs(other - line) <= nearLines;
  const newCode = after.filter((each) => isNewAndNear(each.line));
  const failing = assertionsIn(before).find(
    ({ start, end }) => before[start]!.line <= lineBefore && lineBefore <= before[end]!.line,
  );
  if (!failing) {
    const oldCode = before.filter((each) => removed.has(each.line) && Math.abs(each.line - lineBefore) <= 2);
    const more = (pattern: RegExp) => textOf(newCode).split(pattern).length - textOf(oldCode).split(pattern).length;
    const isUnchecked = more(/\bcast </) < 0 && more(/(?:static|reinterpret)_cast <|\( [A-Z]\w* \* \)/) > 0;
    return isUnchecked && more(/\b(?:isa|dyn_cast\w*) </) <= 0 ? { how: 'unchecked', line } : undefined;
  }

  const firstLine = before[failing.start]!.line;
  const wording = (tokens: Token[], { start, condition }: Assertion) => tokens[start]!.text + textOf(condition);
  const inItsPlace = assertionsIn(after).filter(({ start, end }) =>
    after
      .slice(start, end + 1)
      .some((each) => isNewAndNear(each.line) || (each.line === file.lineAfter(firstLine) && !removed.has(firstLine))),
  );
  const kept = inItsPlace.find((each) => wording(after, each) === wording(before, failing));
  const newIfs = ifsOn(after, isNewAndNear);
  if (kept && isSkipped(kept, newIfs, file)) return { how: 'skipped', line: after[kept.start]!.line };

  const terms = new Set(failing.condition.map(({ text }) => text).filter((text) => !notTerms.test(text)));
  const guard = newIfs.find(({ start, condition, body }) => {
    // `auto *C = dyn_cast<Constant>(V); if (!C)` names the terms one statement earlier.
    const leadIn = after.slice(Math.max(start - 20, 0), start).filter((each) => added.has(each.line));
    const tested = [...withoutAssertions(leadIn), ...condition];
    return doesWork(body) && tested.some(({ text }) => terms.has(text));
  });
  if (guard) return { how: 'handled', line: after[guard.start]!.line };
  if (kept) return undefined;
  // `default: llvm_unreachable(…)` has no condition, and is handled by giving up.
  if (terms.size === 0 && newCode.some(({ text }) => text === 'return')) return { how: 'handled', line };
  return { how: inItsPlace.length > 0 ? 'changed' : 'removed', line };
}

function isSkipped({ start, end }: Assertion, newIfs: IfStatement[], { after, added }: EditedFile): boolean {
  const directive = after.slice(0, start).findLast(({ text }) => /^#\s*(if|endif)/.test(text));
  const previous = after[start - 1];
  return (
    newIfs.some((it) => it.start < start && end <= it.end && !doesWork(it.body)) ||
    (previous?.text === '(' && added.has(previous.line)) ||
    (!!directive && added.has(directive.line) && !/endif|ifndef\s+NDEBUG/.test(directive.text))
  );
}

/** The line from which the edit compiles the file's assertions away. */
export function assertionsOffAt({ after, added }: EditedFile): number | undefined {
  const switchesOff = /^#\s*(define\s+NDEBUG|(define|undef)\s+(gcc_)?(checking_)?assert)\b/;
  return after.find(({ text, line }) => added.has(line) && switchesOff.test(text))?.line;
}

export const changesOnlyAssertions = ({ before, after }: EditedFile) =>
  textOf(withoutAssertions(before).filter(isCode)) === textOf(withoutAssertions(after).filter(isCode));

const isCode = ({ text }: Token) => !/^[;{}]$/.test(text);
