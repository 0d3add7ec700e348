// Maps a file's line numbers from before an edit to after it.
import { diffArrays } from 'diff';

/** Says where a measured line is now, or undefined once it is deleted. Lines count from 1. */
export type LineMap = (line: number) => number | undefined;

export const unchanged: LineMap = (line) => line;

// The cost grows with the square of this.
const mostChangedLines = 2000;

/** Undefined when the texts are too far apart to be matched. */
export function mapLines(measured: string, current: string): LineMap | undefined {
  if (measured === current) return unchanged;
  const split = (text: string) => text.split(/\r?\n/);
  const changes = diffArrays(split(measured), split(current), { maxEditLength: mostChangedLines });
  if (!changes) return undefined;

  const now: (number | undefined)[] = [undefined];
  let next = 1;
  changes.forEach((change, index) => {
    if (change.removed) {
      // A line that was rewritten keeps its heat.
      const following = changes[index + 1];
      const rewritten = following?.added ? following.count : 0;
      for (let offset = 0; offset < change.count; offset++) now.push(offset < rewritten ? next + offset : undefined);
      return;
    }
    if (!change.added) for (let offset = 0; offset < change.count; offset++) now.push(next + offset);
    next += change.count;
  });
  return (line) => now[line];
}
