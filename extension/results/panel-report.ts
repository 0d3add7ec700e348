import type { PanelReport, PanelSuspect } from '../../server/protocol/panel';
import type { Result } from './active-result';
import { Ranking } from './ranking';
import { commandLine } from './wording';

const suspectsPerStep = 5;

/** Leaves out the thousands of spans that the panel would never show. */
export function panelReport({ id, status, report, roots }: Result, heatStep?: number): PanelReport {
  const { spans } = new Ranking(report, { amount: 0 });
  const bestOf = (step: number): PanelSuspect[] =>
    spans
      .filter((span) => span.steps.includes(step))
      .slice(0, suspectsPerStep)
      .map(({ rank, path, line, function: name, reasons }) => ({ rank, path, line, function: name, reasons }));
  const { missingCode } = report;
  const isStock = status === 'finished' && report.toolchain.libraries.length === 0;
  return {
    id,
    status,
    name: report.reproducer.name,
    command: commandLine(report.command),
    toolchain: report.toolchain.id,
    compilerRuns: report.stats.compilerRuns,
    seconds: report.stats.seconds,
    failure: report.failure,
    steps: report.steps,
    suspects: Object.fromEntries(report.steps.filter((step) => step.causal).map((step) => [step.id, bestOf(step.id)])),
    notes: report.notes,
    missing: isStock ? 'toolchain' : spans.length > 0 && roots.length === 0 ? 'source' : undefined,
    uninstrumented:
      missingCode && status === 'finished' ? [...missingCode.libraries, ...missingCode.backend] : undefined,
    heatStep,
  };
}
