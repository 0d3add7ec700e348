import { readFileSync } from 'node:fs';
import { withHeatLines } from '../../server/base/protocol/migration';
import { parseReport, type RankedSpan, type Report, type ReportSpan } from '../../server/base/protocol/report';

/** Saved by the first release, with its lists cut short. It must always open, so never make it again. */
export const version1Text = readFileSync(new URL('../fixtures/report-v1.json', import.meta.url), 'utf8');

export function sampleReport(changes: Partial<Report> = {}): Report {
  return { ...parseReport(version1Text), ...changes };
}

export function span(path: string, line: number, changes: Partial<RankedSpan> = {}): ReportSpan {
  return withHeatLines({ path, line, endLine: line, score: 1, steps: [], function: 'fold', reasons: [], ...changes });
}

/** A report with this text wherever a reproducer or a compiler can put some. */
export function reportSaying(text: string): Report {
  const { failure, reproducer, toolchain, steps } = sampleReport();
  const ranked = span(`llvm/${text}`, 1, { function: text, reasons: [text] });
  return sampleReport({
    failure: { ...failure, summary: text, output: text, expected: text, actual: text, counterexample: text },
    reproducer: { ...reproducer, name: text, text, origin: text },
    command: { compiler: 'opt', args: [text] },
    toolchain: { ...toolchain, version: text },
    steps: steps.map((step) => ({ ...step, name: text, text })),
    files: [ranked],
    functions: [{ ...ranked, name: text }],
    spans: [ranked],
    notes: [text],
  });
}
