import { GpuassayError } from "./error.js";

/** The JavaScript objects that a module holds, by number. See src/gpu/web/handles.hpp. */
export class Handles {
  private readonly entries = new Map<number, { object: unknown; onRelease: (() => void) | undefined }>();
  private last = 0;

  add(object: unknown, onRelease?: () => void): number {
    this.entries.set(++this.last, { object, onRelease });
    return this.last;
  }

  get<T>(handle: number): T {
    const entry = this.entries.get(handle);
    if (!entry) throw new GpuassayError("invalid_argument", "an object was used after its release");
    return entry.object as T;
  }

  release(handle: number): void {
    const entry = this.entries.get(handle);
    this.entries.delete(handle);
    entry?.onRelease?.();
  }

  /** Lends `object` to the module for as long as `use` takes. */
  lend<T>(object: unknown, use: (handle: number) => T): T {
    const handle = this.add(object);
    try {
      return use(handle);
    } finally {
      this.release(handle);
    }
  }
}
