import type { Frame } from '../server/protocol/report';
import { send } from './editor';
import { element, link, type Box } from './toolkit';

/** A function's name, and its line as a link where that is known. */
export function sourceLink(
  parent: Box,
  { function: name, path, line }: Pick<Frame, 'function' | 'path' | 'line'>,
): void {
  const row = element(parent, 'span', 'source');
  element(row, 'span', path ? 'function' : 'function muted', name).attr('title', name);
  if (!path) return;
  const file = path.slice(path.lastIndexOf('/') + 1);
  link(row, line ? `${file}:${line}` : file, () => send({ type: 'open', path, line: line ?? 1 })).attr('title', path);
}
