// What src/native/signals.hpp describes, for the Node command's parent process.
import { stopSignals } from "./program.js";

export class Signals {
  /** The number of the first signal that was caught, or 0. */
  first = 0;
  askedToStop = false;

  /** With no listener, a signal ends the process, even while JavaScript is blocked. */
  endAtOnce(atOnce: boolean): void {
    for (const [name, number] of stopSignals) {
      process.removeAllListeners(name);
      if (atOnce) continue;
      process.on(name, () => {
        this.first ||= number;
        this.askedToStop = true;
      });
    }
  }

  /** Node ignores SIGPIPE, so a closed pipe shows only as a failed write. */
  noteClosedPipe(): void {
    this.first ||= 13;
  }
}
