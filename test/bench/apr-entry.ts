import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Fix } from './corpus';

/** What an entry of the LLVM APR benchmark says of its fix. Its lines are placed in the source that is measured. */
export function fixOfEntry({ patch, hints }, sourceRoot: string | undefined): Fix {
  const fix: Fix = { files: [], functions: hints.bug_location_funcname ?? {}, lines: {} };
  for (const part of patch.split(/^diff --git .*\n/m).slice(1)) {
    const path = /^--- a\/(.*)/m.exec(part)?.[1];
    if (!path) continue;
    fix.files.push(path);
    if (!sourceRoot || !existsSync(join(sourceRoot, path))) continue;
    const source = readFileSync(join(sourceRoot, path), 'utf8').split('\n');
    const hunks = part.split(/^@@.*\n/m).slice(1);
    fix.lines[path] = hunks.flatMap((hunk) => changedLines(hunk.split('\n').filter(Boolean), source));
  }
  return fix;
}

/** The lines that a hunk removes or adds after. Context is given up from both ends until it fits in one place. */
function changedLines(hunk: string[], source: string[]): number[] {
  const old = hunk.filter((line) => !line.startsWith('+')).map((line) => line.slice(1));
  const starts = [...source.keys()].filter((start) => old.every((line, at) => source[start + at] === line));
  if (starts.length === 0) {
    const shorter = hunk.slice(hunk[0]?.startsWith(' ') ? 1 : 0, hunk.at(-1)?.startsWith(' ') ? -1 : undefined);
    return shorter.length < hunk.length ? changedLines(shorter, source) : [];
  }
  if (starts.length > 1) return [];
  let line = starts[0]!;
  const changed = new Set<number>();
  for (const text of hunk) {
    if (!text.startsWith('+')) line++;
    if (!text.startsWith(' ')) changed.add(line);
  }
  return [...changed];
}
