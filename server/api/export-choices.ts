import { exportFormats, exportReport, type ExportFormat } from '../export';
import { FaultlineError } from '../protocol/errors';
import type { Reduction } from '../protocol/operations';
import type { Report } from '../protocol/report';
import type { ExportChoice } from '../protocol/requests';

const descriptions: Record<ExportFormat, Omit<ExportChoice, 'format'>> = {
  markdown: {
    label: 'Markdown Comment',
    detail: 'To paste into the bug report. It holds the reduced reproducer, once there is one.',
    extension: '.md',
  },
  sarif: { label: 'SARIF', detail: 'For code scanning tools and SARIF viewers.', extension: '.sarif.json' },
  hints: {
    label: 'Repair Hints',
    detail: 'Components, functions and line ranges, as the LLVM APR benchmark has them.',
    extension: '.hints.json',
  },
};

export function exportChoices(): ExportChoice[] {
  return exportFormats.map((format) => ({ format, ...descriptions[format] }));
}

export function exportInFormat(report: Report, name: string, reduction?: Reduction): string {
  const format = exportFormats.find((known) => known === name);
  if (format) return exportReport(report, format, reduction);
  throw new FaultlineError('bad-input', `There is no format "${name}". Choose one of ${exportFormats.join(', ')}.`);
}
