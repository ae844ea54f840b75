// WebGPU's flags. Dawn defines no globals in Node, and a library should not add any.

export const bufferUsage = { mapRead: 1, mapWrite: 2, copySource: 4, copyTarget: 8, uniform: 0x40, storage: 0x80, indirect: 0x100, queryResolve: 0x200 };
export const textureUsage = { copySource: 1, copyTarget: 2, sampled: 4, storage: 8, drawn: 0x10 };
export const mapMode = { read: 1, write: 2 };
export const computeStage = 4;
