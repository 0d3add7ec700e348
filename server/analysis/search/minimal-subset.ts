// Bisects for the few items of a list that a failure needs together.
import type { Host } from '../../base/protocol/operations';
import { counted } from '../../base/text/phrases';

/**
 * The failure is there with all items, and not with none. Each culprit is the last of the shortest prefix that fails with
 * those found so far. Undefined where it needs more than `most`. `onTrial` is told about how many trials are left.
 */
export async function minimalSubset<T>(
  items: readonly T[],
  fails: (chosen: T[]) => Promise<boolean>,
  { most = Infinity, onTrial }: { most?: number; onTrial?(left: number): void } = {},
): Promise<T[] | undefined> {
  const found: T[] = [];
  for (let failing = items.length; failing > 0 && found.length < most; failing--) {
    for (let passing = 0; failing - passing > 1;) {
      onTrial?.(Math.ceil(Math.log2(failing - passing)) + 1);
      const middle = (passing + failing) >> 1;
      if (await fails([...items.slice(0, middle), ...found])) failing = middle;
      else passing = middle;
    }
    found.unshift(items[failing - 1]!);
    onTrial?.(1);
    if (await fails([...found])) return found;
  }
  return undefined;
}

/** An `onTrial` that shows the trials left as the progress of this stage. */
export const showingTrials = (stage: string, host: Host) => (left: number) =>
  host.progress({ stage, detail: `about ${counted(left, 'trial')} left` });
