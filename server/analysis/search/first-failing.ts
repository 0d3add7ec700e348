// Bisects a count.

/**
 * The smallest count from 1 to `most` that fails, given that 0 does not and that `most` does. It doubles before it
 * halves, as `most` may be a loose bound.
 */
export async function firstFailing(most: number, fails: (count: number) => Promise<boolean>): Promise<number> {
  let passing = 0;
  let failing = most;
  for (let count = 1; count < most; count *= 2) {
    if (await fails(count)) {
      failing = count;
      break;
    }
    passing = count;
  }
  while (failing - passing > 1) {
    const middle = (passing + failing) >>> 1;
    if (await fails(middle)) failing = middle;
    else passing = middle;
  }
  return failing;
}
