// Shares compiling between a runtime's own threads and this thread, which would otherwise only wait.

/** Compiles one shader, on this thread if `blocking` is set and otherwise on the runtime's. */
type Compile<Outcome> = (blocking: boolean) => Promise<Outcome>;

export interface Compilation<Outcome> {
  /** Waits for the outcome, and meanwhile compiles shaders that the runtime has not been given. */
  finish: () => Promise<Outcome>;
  /** Drops the shader if its compiling has not begun. */
  cancel: () => void;
}

export class CompileQueue {
  private readonly maxPending: number;
  /** How many shaders the runtime has been given and has not finished. */
  private pending = 0;
  private holdsUsers = false;
  /** A function that begins each shader not yet begun, oldest first. Calling one takes it out of this set. */
  private readonly waiting = new Set<Compile<void>>();

  constructor(maxPending: number) {
    this.maxPending = maxPending;
  }

  /**
   * A user's shader may take any time to compile. Once there is one, this thread compiles only what it
   * waits for, so that a wait that times out is the fault of the shader that was waited for.
   */
  add<Outcome>(compile: Compile<Outcome>, isUsers = false): Compilation<Outcome> {
    const { promise: outcome, resolve, reject } = Promise.withResolvers<Outcome>();
    const state = { done: false };
    const begin = async (blocking: boolean): Promise<void> => {
      this.waiting.delete(begin);
      await compile(blocking).then(resolve, reject);
      state.done = true;
    };
    this.holdsUsers ||= isUsers;
    this.waiting.add(begin);
    this.handOver();
    return {
      finish: async () => {
        // A shader that is needed out of turn would wait behind all that the runtime has been given.
        if (this.waiting.has(begin)) await begin(true);
        for (let next = this.handOver(); next && !state.done && !this.holdsUsers; next = this.handOver()) await next(true);
        return outcome;
      },
      cancel: () => this.waiting.delete(begin),
    };
  }

  /**
   * Gives the runtime waiting shaders up to its limit, and returns the first one left over. Only `add`
   * and `finish` call this: at any other moment, the time that it takes could fall inside a measurement.
   */
  private handOver(): Compile<void> | undefined {
    for (const begin of this.waiting) {
      if (this.pending >= this.maxPending) return begin;
      ++this.pending;
      void begin(false).then(() => --this.pending);
    }
    return undefined;
  }
}
