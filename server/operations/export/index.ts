// Exports a report in one of several formats.
import type { ExportChoice, ExportFormat } from '../../base/protocol/operations';
import type { Report } from '../../base/protocol/report';
import { printableData } from '../../base/text/printable';
import { toHints } from './hints';
import { toMarkdown } from './markdown';
import { toSarif } from './sarif';

export const exportChoices: ExportChoice[] = [
  {
    format: 'markdown',
    label: 'Markdown Comment',
    detail: 'To paste into the bug report. It holds the reduced reproducer, once there is one.',
    extension: '.md',
  },
  { format: 'sarif', label: 'SARIF', detail: 'For code scanning tools and SARIF viewers.', extension: '.sarif.json' },
  {
    format: 'hints',
    label: 'Repair Hints',
    detail: 'Components, functions and line ranges, as the LLVM APR benchmark has them.',
    extension: '.hints.json',
  },
];

export function exportReport(given: Report, format: ExportFormat): string {
  const report = printableData(given);
  if (format === 'markdown') return toMarkdown(report);
  return `${JSON.stringify(format === 'sarif' ? toSarif(report) : toHints(report), null, 2)}\n`;
}
