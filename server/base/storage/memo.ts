// Remembers answers by the texts that were asked about.
import { sha256 } from './cache';

/** Remembers answers by the texts asked about. Many trials give the same output, and one verdict serves them all. */
export function memoByText<T>(): (texts: (string | undefined)[], compute: () => Promise<T>) => Promise<T> {
  const answers = new Map<string, Promise<T>>();
  return (texts, compute) => {
    const key = sha256(texts.join('\0'));
    if (!answers.has(key)) answers.set(key, compute());
    return answers.get(key)!;
  };
}
