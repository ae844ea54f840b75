import { GpuassayError } from "../core/error.js";
import type { Session } from "./session.js";

/** Something that holds memory on a device. */
export abstract class Resource {
  /** @internal */
  protected readonly session: Session;
  private id: number | undefined;

  /** @internal */
  constructor(session: Session, id: number) {
    this.session = session;
    this.id = id;
    session.forgotten.register(this, id, this);
  }

  /**
   * Frees the memory, once the calls so far, and any slice or other object that shares the memory,
   * are done with it. Without this call it is freed by garbage collection, or when the device is closed.
   */
  destroy(): void {
    if (this.id === undefined) return;
    this.session.forgotten.unregister(this);
    this.session.destroy(this.id);
    this.id = undefined;
  }

  /** @internal How the object is passed to the module. */
  toJSON(): object {
    if (this.id === undefined) throw new GpuassayError("invalid_argument", "an object was used after destroy()");
    return { id: this.id };
  }
}
