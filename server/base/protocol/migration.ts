// Brings a report that any release has saved up to date, so that no other code needs a fallback.
import range from 'lodash-es/range';
import { diagnostic, type Diagnostic } from '../diagnostics';
import type { JudgeKind, RankedSpan, SavedReport } from './report';

const longestSpan = 200;

/** The first release stored no judge, but each of its judges of wrong code had one signature. */
const judgeBySignature = new Map<string, JudgeKind>([
  ['wrong IR', 'refinement'],
  ['test script', 'script'],
]);

/** The first release listed a wrapper that LLVM 21 prints in place of its pass. */
const renamedSteps = new Map([['extra-simple-loop-unswitch-passes', 'simple-loop-unswitch']]);

/** Every saved report goes through here once. Migrating it again changes nothing. */
export function migrateReport(saved: SavedReport) {
  const { failure, notes, warnings = [] } = saved;
  const judge =
    failure.kind === 'miscompilation' ? (judgeBySignature.get(failure.signature) ?? 'program') : failure.kind;
  const cause = /^(assertion|unreachable)(?= )/.exec(failure.signature)?.[0];
  const asDiagnostic = (text: string): Diagnostic => ({
    ...diagnostic('stored-note', { text }),
    severity: warnings.includes(text) ? 'warning' : 'note',
  });
  return {
    ...saved,
    case: saved.case ?? {},
    failure: { ...(cause && { cause }), ...failure, judge: failure.judge ?? judge },
    steps: saved.steps.map((step) => ({ ...step, name: renamedSteps.get(step.name) ?? step.name })),
    spans: saved.spans.map(withHeatLines),
    warnings,
    diagnostics: saved.diagnostics ?? notes.map(asDiagnostic),
  };
}

/** Neither the first release nor the paper's rankers single out lines within a span, so all of its lines get heat. */
export function withHeatLines(span: RankedSpan) {
  const { line, endLine, decidingLine = line } = span;
  return {
    ...span,
    decidingLine,
    heatLines: span.heatLines ?? range(line, Math.min(endLine, line + longestSpan) + 1, 1),
  };
}
