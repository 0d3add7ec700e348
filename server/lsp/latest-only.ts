export interface LatestOnly<T> {
  push(value: T): void;
  /** Delivers the waiting value now. */
  flush(): void;
  /** Drops the waiting value. */
  close(): void;
}

/** Delivers at most one value in each interval: the first at once, and after that the newest. */
export function latestOnly<T extends object>(milliseconds: number, deliver: (value: T) => void): LatestOnly<T> {
  let waiting: T | undefined;
  let timer: NodeJS.Timeout | undefined;
  const close = () => {
    clearTimeout(timer);
    timer = waiting = undefined;
  };
  const flush = () => {
    const value = waiting;
    close();
    if (!value) return;
    timer = setTimeout(flush, milliseconds);
    deliver(value);
  };
  const push = (value: T) => {
    waiting = value;
    if (!timer) flush();
  };
  return { push, flush, close };
}
