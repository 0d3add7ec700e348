// Reads the files of a patch as tokens, before and after it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { applyPatch, parsePatch, reversePatch, type StructuredPatch } from 'diff';
import { tokensOf, type Token } from '../../../base/cpp-source';

/** A source file of the compiler before and after the edit. Lines count from 1. */
export interface EditedFile {
  path: string;
  before: Token[];
  after: Token[];
  /** Lines of `before`. */
  removed: Set<number>;
  /** Lines of `after`. */
  added: Set<number>;
  /** For a line that the other side lacks, the one that follows it there. */
  lineAfter(lineBefore: number): number;
  lineBefore(lineAfter: number): number;
}

/** The files that the patch changes and does not add or remove. Their new text is given, or under `sourceRoot`. */
export async function editedFiles(patch: string, sourceRoot: string, texts: Record<string, string> = {}) {
  const files = parsePatch(patch).flatMap((change) => {
    if (!change.oldFileName?.startsWith('a/') || !change.newFileName?.startsWith('b/')) return [];
    const path = change.newFileName.slice(2);
    return editedFile(path, texts[path] ?? readFileSync(join(sourceRoot, path), 'utf8'), change);
  });
  return (await Promise.all(files)).filter((file) => file !== undefined);
}

/** Undefined where `text` is not what the change leads to. */
export async function editedFile(path: string, text: string, change: StructuredPatch): Promise<EditedFile | undefined> {
  const original = applyPatch(text, reversePatch(change));
  if (original === false) return undefined;
  const [removed, added] = [new Set<number>(), new Set<number>()];
  for (const hunk of change.hunks) {
    let { oldStart, newStart } = hunk;
    for (const [mark] of hunk.lines) {
      if (mark === '-') removed.add(oldStart++);
      else if (mark === '+') added.add(newStart++);
      else if (mark === ' ') [oldStart, newStart] = [oldStart + 1, newStart + 1];
    }
  }
  return {
    path,
    before: await tokensOf(original),
    after: await tokensOf(text),
    removed,
    added,
    lineAfter: (line) => across(line, removed, added),
    lineBefore: (line) => across(line, added, removed),
  };
}

function across(line: number, onlyHere: Set<number>, onlyThere: Set<number>): number {
  let shared = line - [...onlyHere].filter((other) => other < line).length;
  for (const other of onlyThere) if (other <= shared) shared++;
  return shared;
}
