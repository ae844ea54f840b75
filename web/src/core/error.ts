/** Why a call failed. The codes are those of the C++ library; later releases may add more. */
export type ErrorCode =
  | "invalid_argument"
  | "no_adapter"
  | "unsupported"
  | "too_large"
  | "out_of_memory"
  | "shader_compile"
  | "device_lost"
  | "device_incorrect"
  | "io";

/** The one error class of the library. */
export class GpuassayError extends Error {
  override readonly name = "GpuassayError";
  readonly code: ErrorCode;

  constructor(code: ErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export function messageOf(thrown: unknown): string {
  return thrown instanceof Error ? thrown.message : String(thrown);
}

/** `thrown` if it is a GpuassayError, and otherwise one with `code` that holds it. */
export function asError(thrown: unknown, code: ErrorCode): GpuassayError {
  return thrown instanceof GpuassayError ? thrown : new GpuassayError(code, messageOf(thrown), { cause: thrown });
}
