// Finds the period with which a list ends.

/** The shortest period with which the list ends in so many equal parts, and the index from which it keeps to that. */
export function repeatingEnd<T>(items: readonly T[], times: number): { start: number; period: number } | undefined {
  for (let period = 1; period * times <= items.length; period++) {
    let start = items.length - period;
    while (start > 0 && items[start - 1] === items[start - 1 + period]) start--;
    if (items.length - start >= period * times) return { start, period };
  }
  return undefined;
}
