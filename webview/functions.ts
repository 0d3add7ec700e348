// Draws the list of suspect functions.
import type { PanelReport } from '../server/base/protocol/panel';
import { lineLink, sourceLink } from './source-link';
import { element, type Box } from './toolkit';

export type Suspects = Pick<PanelReport, 'functions' | 'confidence'>;

/** A few functions, each with its best lines. */
export function drawFunctions(box: Box, title: string, { functions, confidence }: Suspects): void {
  if (functions.length === 0) return;
  element(box, 'h3', undefined, title);
  if (confidence) element(box, 'p', `confidence ${confidence.isFlat ? 'notice' : 'muted'}`, confidence.sentence);
  const list = element(box, 'ol', 'functions');
  for (const { rank, name, path, line, lines } of functions) {
    const item = element(list, 'li');
    const head = element(item, 'div', 'row');
    element(head, 'span', 'rank', `${rank}.`);
    sourceLink(head, { function: name, path, line });
    for (const each of lines) {
      const row = element(item, 'div', 'row line').attr('title', [each.code, ...each.reasons].join('\n').trim());
      element(row, 'span', 'rank', `#${each.rank}`);
      lineLink(row, each, 'line ');
      element(row, 'span', 'code muted', each.code ?? '');
    }
  }
}
