// Chooses the route by which frames reach the screen.
//
// The direct route costs next to nothing where the GPU composes the page. Where software does, the
// browser reads each frame back while the device stands idle, and our own read-back is much faster.
// No browser says which case holds, so the host's route is tried when frames are late.
import type { Route } from "../drawing/screen";

const frameMilliseconds = 1000 / 60;
/** A route is judged by a round of frames, less the slowest few, which other work may have held up. */
const [roundFrames, ignoredFrames] = [20, 2];
/** The host's route keeps a core busy, so it has to gain this much in a frame. */
const marginMilliseconds = 1.5;
/** Each trial that changes nothing makes the wait for the next this many times as long. */
const backOff = 8;

export class Router {
  route: Route = "direct";
  private losses: number[] = [];
  /** During a trial, what the other route lost in a frame. */
  private lossBefore: number | undefined;
  private roundsToWait = 0;
  private patience = backOff;

  /** `period` is the time since the last frame, of which the device worked for `busy`. */
  learn(period: number, busy: number): void {
    if (this.losses.push(period - Math.max(busy, frameMilliseconds)) < roundFrames) return;
    const counted = this.losses.splice(0).sort((a, b) => a - b).slice(0, -ignoredFrames);
    // Frames that come faster than sixty a second are no gain.
    const loss = Math.max(0, counted.reduce((sum, one) => sum + one) / counted.length);
    if (this.lossBefore !== undefined) {
      this.judge(this.route === "host" ? this.lossBefore - loss : loss - this.lossBefore);
    } else if (--this.roundsToWait <= 0 && (this.route === "host" || loss > marginMilliseconds)) {
      this.lossBefore = loss;
      this.route = this.route === "host" ? "direct" : "host";
    }
  }

  private judge(hostsGain: number): void {
    const best = hostsGain > marginMilliseconds ? "host" : "direct";
    this.roundsToWait = best === this.route ? backOff : this.patience;
    this.patience = backOff * this.roundsToWait;
    this.lossBefore = undefined;
    this.route = best;
  }
}
