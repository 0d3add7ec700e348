// Links from the panel to lines of the compiler's source.
import { selectAll } from 'd3';
import type { PanelReport } from '../server/base/protocol/panel';
import type { Frame } from '../server/base/protocol/report';
import { fileOf } from '../server/base/text/phrases';
import { send } from './editor';
import { element, link, type Box } from './toolkit';

interface Target {
  path: string;
  line?: number;
  /** Goes before the number. */
  lead: string;
}

/** A link to a line, such as `GVN.cpp:744`. `numberLinks` gives it its text. */
export function lineLink(parent: Box, { path, line }: Omit<Target, 'lead'>, lead = `${fileOf(path)}:`): Box {
  return link(parent, '', () => send({ type: 'open', path, line: line ?? 1 }))
    .classed('to-line', true)
    .attr('title', path)
    .datum<unknown>({ path, line, lead } satisfies Target);
}

/** Edits move lines. Only the numbers change then, so that nothing is redrawn under the user's hands. */
export function numberLinks(moved: PanelReport['moved']): void {
  selectAll<HTMLElement, Target>('.to-line').text(({ path, line, lead }) =>
    line ? `${lead}${moved[`${path}:${line}`] ?? line}` : fileOf(path),
  );
}

/** A function's name, and its line as a link where that is known. */
export function sourceLink(parent: Box, { function: name, path, line }: Frame): void {
  const row = element(parent, 'span', 'source');
  element(row, 'span', path ? 'function' : 'function muted', name).attr('title', name);
  if (path) lineLink(row, { path, line });
}

export function debugLink(parent: Box, { path, line, hit }: { path: string; line: number; hit?: number }): void {
  const title = 'Stop the compiler on this line, at the execution that matters';
  link(parent, 'Debug', () => send({ type: 'debug', path, line, hit })).attr('title', title);
}
