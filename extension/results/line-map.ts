// Maps a file's line numbers from before an edit to after it.
import { diffArrays } from 'diff';
import { intersection, maxBy, range } from 'lodash-es';

/** Says where a measured line is now, or undefined once it is deleted. Lines count from 1. */
export type LineMap = (line: number) => number | undefined;

export const unchanged: LineMap = (line) => line;

// The cost grows with the square of this.
const mostChangedLines = 2000;
const mostCompared = 20;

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
      const following = changes[index + 1];
      const places = rewritten(change.value, following?.added ? following.value : []);
      return void now.push(...places.map((at) => (at === undefined ? at : next + at)));
    }
    if (!change.added) for (let offset = 0; offset < change.count; offset++) now.push(next + offset);
    next += change.count;
  });
  return (line) => now[line];
}

const isCode = (text: string) => !/^\s*(\/[/*]|$)/.test(text);
const wordsOf = (text: string) => [...new Set(text.match(/\w+/g))];

function likeness(a: string, b: string): number {
  const [mine, theirs] = [wordsOf(a), wordsOf(b)];
  return isCode(a) === isCode(b) ? intersection(mine, theirs).length / (Math.min(mine.length, theirs.length) || 1) : 0;
}

/** A line that was rewritten keeps its heat. For each removed line, this is the added one that it has become. */
function rewritten(removed: string[], added: string[]): (number | undefined)[] {
  if ([removed, added].every((lines) => lines.filter(isCode).length === 1))
    return removed.map((text) => (isCode(text) ? added.findIndex(isCode) : undefined));
  let free = 0;
  return removed.map((text, index) => {
    const best = maxBy(range(free, Math.min(added.length, free + mostCompared), 1), (at) => likeness(text, added[at]!));
    if (best === undefined) return undefined;
    const own = likeness(text, added[best]!);
    const rivals = removed.slice(index + 1, index + mostCompared);
    if (own < 0.5 || rivals.some((other) => likeness(other, added[best]!) > own)) return undefined;
    free = best + 1;
    return best;
  });
}

/** Where a line is now, or else the line that has taken its place. */
export function nearest(now: LineMap | undefined, line: number): number {
  now ??= unchanged;
  for (let at = line; at > 0; at--) if (now(at) !== undefined) return now(at)! + Number(at < line);
  return 1;
}
