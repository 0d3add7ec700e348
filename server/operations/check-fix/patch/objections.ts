// Lists the ways in which a patch hides a failure without fixing it.
import { basename } from 'node:path';
import type { Crash } from '../../../analysis/stages/types';
import type { Objection } from '../../../base/protocol/operations';
import { assertionChangeAt, assertionsOffAt, changesOnlyAssertions, type AssertionChange } from './assertions';
import { deadCodeIn } from './dead-code';
import type { EditedFile } from './edited-file';

/** What is known of the failing run, by the lines from before the edit. */
export interface FailingRun {
  crash?: Crash;
  stack: { path?: string; line?: number }[];
  /** True too where that cannot be told. */
  mayHaveRun(path: string, lines: { from: number; to: number }): boolean;
  /** Whether the file is one of those that all passes share, such as the IR's own. */
  isShared(path: string): boolean;
}

const descriptions: Record<AssertionChange['how'], string> = {
  removed: 'removes the failing assertion',
  changed: 'changes the failing assertion',
  skipped: 'skips the failing assertion',
  unchecked: 'replaces the failing cast by one that checks nothing',
  handled: 'bypasses an assertion that holds for all callers, and leaves the caller that breaks it',
};

/** Ways in which a patch silences a failure, as far as its text shows. */
export function objectionsTo(files: EditedFile[], run: FailingRun): Objection[] {
  const switchedOff = files.flatMap((file) =>
    deadCodeIn(file)
      .filter(({ lines }) => run.mayHaveRun(file.path, lines ?? { from: 1, to: Infinity }))
      .map(({ cause, line }) => objection('switched-off', `switches code off with ${cause}`, file, line)),
  );
  return [...(run.crash ? toAssertions(files, run, run.crash) : []), ...switchedOff];
}

function toAssertions(files: EditedFile[], { stack, isShared }: FailingRun, { place }: Crash): Objection[] {
  for (const file of files) {
    const lines = stack.flatMap((frame) => (frame.path === file.path && frame.line ? [frame.line] : []));
    if (place && basename(place.file) === basename(file.path)) lines.unshift(place.line);
    const offAt = assertionsOffAt(file);
    if (offAt) return [objection('assertion', 'switches assertions off', file, offAt)];
    const change = lines
      .map((each) => assertionChangeAt(file, each))
      .find((each) => each && (each.how !== 'handled' || isShared(file.path)));
    if (change) return [objection('assertion', descriptions[change.how], file, change.line)];
  }
  const [first] = files;
  if (!first || !files.every(changesOnlyAssertions)) return [];
  const changedLine = Math.min(...first.added, ...[...first.removed].map(first.lineAfter));
  return [objection('assertion', 'changes nothing but assertions', first, changedLine)];
}

function objection(kind: Objection['kind'], description: string, { path }: EditedFile, line: number): Objection {
  return { kind, message: `the edit ${description} (${basename(path)}:${line})`, path, line };
}
