// Finds the source of a stack's frames, for a compiler that has no debug information.
import { escapeRegExp } from 'lodash-es';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Frame } from '../../base/protocol/report';
import { walk } from '../../toolchain/build/files';

/** A frame gets the line at which its function starts, where just one definition in these folders has that name. */
export function withDefinitions(stack: Frame[], sourceRoot: string, folders: readonly string[]): Frame[] {
  const nameOf = (frame: Frame) => frame.function.split('::').slice(-2).join('::');
  const names = new Set(stack.map(nameOf));
  // A definition starts at the left margin, unlike a call.
  const definition = new RegExp(`^(?:\\w.*[ *&:])?(${[...names].map(escapeRegExp).join('|')}) ?\\(`, 'gm');
  const found = new Map<string, { path: string; line: number }[]>();
  for (const path of names.size > 0 ? folders.flatMap((folder) => walk(sourceRoot, folder).files) : []) {
    if (!/\.(cpp|cc)$/.test(path)) continue;
    const text = readFileSync(join(sourceRoot, path), 'latin1');
    if (![...names].some((name) => text.includes(name))) continue;
    for (const { 1: name, index } of text.matchAll(definition))
      found.set(name!, [...(found.get(name!) ?? []), { path, line: text.slice(0, index).split('\n').length }]);
  }
  return stack.map((frame) => {
    const [place, other] = found.get(nameOf(frame)) ?? [];
    return place && !other ? { ...frame, ...place } : frame;
  });
}
