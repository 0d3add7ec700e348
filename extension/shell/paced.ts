/** Shows values one at a time, and skips those that a newer one overtakes while an earlier one is being shown. */
export class Paced<T> {
  private waiting?: { value: T };
  private showing = Promise.resolve();

  /** `show` must not reject. */
  constructor(private readonly show: (value: T) => Promise<void>) {}

  push(value: T): void {
    const isQueued = this.waiting !== undefined;
    this.waiting = { value };
    if (!isQueued) this.showing = this.showing.then(() => this.showNewest());
  }

  /** Resolves once the last value pushed has been shown. */
  settled(): Promise<void> {
    return this.showing;
  }

  private showNewest(): Promise<void> {
    const { value } = this.waiting!;
    this.waiting = undefined;
    return this.show(value);
  }
}
