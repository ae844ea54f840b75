/** Knows when timings cannot be trusted: in a hidden tab, a stopped process or a sleeping machine. */
export class Pauses {
  private shown: PromiseWithResolvers<undefined> | undefined;
  private interrupted = false;
  private timeAsleep = Date.now() - performance.now();

  get hidden(): boolean {
    return this.shown !== undefined;
  }

  set hidden(hidden: boolean) {
    if (hidden === this.hidden) return;
    this.interrupted = true;
    this.shown?.resolve(undefined);
    this.shown = hidden ? Promise.withResolvers() : undefined;
  }

  noteInterruption(): void {
    this.interrupted = true;
  }

  async untilShown(): Promise<void> {
    while (this.shown) await this.shown.promise;
  }

  /** Waits while hidden, and tells whether anything has interrupted since the last call. */
  async wasHeldBack(): Promise<boolean> {
    await this.untilShown();
    // The date goes on while a machine sleeps, and on most systems the other clock does not.
    const timeAsleep = Date.now() - performance.now();
    const heldBack = this.interrupted || timeAsleep > this.timeAsleep + 100;
    this.interrupted = false;
    this.timeAsleep = timeAsleep;
    return heldBack;
  }
}
