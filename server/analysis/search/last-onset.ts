// Searches backwards for the point from which something holds until the end.

import { range } from 'lodash-es';

/**
 * It holds after the last of `count` points, and not before the first. `holdsAt` gives undefined where it cannot tell.
 * Returns the first and the last point that may have brought it, where `count` stands for the end. The steps double
 * from the end, so an earlier stretch in which it held for a while is seldom met.
 */
export async function lastOnset(
  count: number,
  holdsAt: (point: number) => Promise<boolean | undefined>,
  mostTrials = Infinity,
): Promise<[first: number, last: number]> {
  let [absent, present] = [-1, count];
  const unknown = new Set<number>();
  for (let trials = 0, stride = 1; trials < mostTrials; trials++, stride *= 2) {
    const open = range(absent + 1, present).filter((point) => !unknown.has(point));
    // Points that cannot be told come in stretches, so only what lies outside them is narrowed.
    const inside = [...unknown].filter((point) => point > absent && point < present);
    const [early, late] = [
      open.filter((it) => it < Math.min(...inside)),
      open.filter((it) => it > Math.max(...inside)),
    ];
    const points = late.length > 0 ? late : early;
    if (points.length === 0) break;
    const point = points[Math.max(points.length >> 1, absent < 0 ? points.length - stride : 0)]!;
    const holds = await holdsAt(point);
    if (holds === undefined) unknown.add(point);
    else if (holds) present = point;
    else absent = point;
  }
  return [absent + 1, present];
}
