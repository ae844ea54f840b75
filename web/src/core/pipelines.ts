// Compiling a shader, and finding out where it is wrong.
import { messageOf } from "./error.js";
import { computeStage } from "./flags.js";

export interface Source {
  name: string;
  entry: string;
  constants: Record<string, number>;
  /** Without these the layout is automatic, and has one group. */
  slots?: ({ group: number } & Omit<GPUBindGroupLayoutEntry, "visibility">)[];
}

export interface Pipeline {
  handle: GPUComputePipeline;
  layouts: GPUBindGroupLayout[];
}

/** `line` and `column` count from 0, and the column counts UTF-8 bytes. */
export interface CompileError {
  message: string;
  cause?: string;
  line?: number;
  column?: number;
}

function layoutsOf(gpu: GPUDevice, slots: NonNullable<Source["slots"]>): GPUBindGroupLayout[] {
  return Array.from({ length: Math.max(0, ...slots.map((slot) => slot.group + 1)) }, (_, group) =>
    gpu.createBindGroupLayout({
      entries: slots.filter((slot) => slot.group === group).map((slot) => ({ ...slot, visibility: computeStage })),
    }),
  );
}

async function diagnose(shader: GPUShaderModule, code: string, fallback: string): Promise<CompileError> {
  const error = (await shader.getCompilationInfo()).messages.find(({ type }) => type === "error");
  const cause = (error?.message ?? fallback).trim();
  if (!error || error.lineNum === 0) return { message: cause };
  const before = code.split("\n")[error.lineNum - 1]?.slice(0, error.linePos - 1);
  const message = `${String(error.lineNum)}:${String(error.linePos)}: ${cause}`;
  return { message, cause, line: error.lineNum - 1, column: new TextEncoder().encode(before).length };
}

async function createOnThisThread(gpu: GPUDevice, descriptor: GPUComputePipelineDescriptor): Promise<GPUComputePipeline> {
  gpu.pushErrorScope("validation");
  gpu.pushErrorScope("internal");
  const pipeline = gpu.createComputePipeline(descriptor);
  const [internal, validation] = await Promise.all([gpu.popErrorScope(), gpu.popErrorScope()]);
  const error = internal ?? validation;
  if (error) throw new Error(error.message);
  return pipeline;
}

export async function compile(gpu: GPUDevice, code: string, { name, entry, constants, slots }: Source, blocking: boolean): Promise<Pipeline | CompileError> {
  gpu.pushErrorScope("validation");
  const shader = gpu.createShaderModule({ label: name, code });
  const layouts = slots && layoutsOf(gpu, slots);
  const layout = layouts ? gpu.createPipelineLayout({ bindGroupLayouts: layouts }) : "auto";
  const refusal = gpu.popErrorScope().catch(() => null);
  try {
    const descriptor = { label: name, layout, compute: { module: shader, entryPoint: entry, constants } } as const;
    const handle = await (blocking ? createOnThisThread(gpu, descriptor) : gpu.createComputePipelineAsync(descriptor));
    return { handle, layouts: layouts ?? [handle.getBindGroupLayout(0)] };
  } catch (thrown) {
    return diagnose(shader, code, (await refusal)?.message ?? messageOf(thrown));
  }
}
