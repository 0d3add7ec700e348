import type { Reduction } from '../protocol/operations';
import type { Report } from '../protocol/report';
import { toHints } from './hints';
import { toMarkdown } from './markdown';
import { toSarif } from './sarif';

export const exportFormats = ['markdown', 'sarif', 'hints'] as const;
export type ExportFormat = (typeof exportFormats)[number];

/** Only the Markdown comment uses the reduction: it shows it in place of the original reproducer. */
export function exportReport(report: Report, format: ExportFormat, reduction?: Reduction): string {
  if (format === 'markdown') return toMarkdown(report, reduction);
  return `${JSON.stringify(format === 'sarif' ? toSarif(report) : toHints(report), null, 2)}\n`;
}
