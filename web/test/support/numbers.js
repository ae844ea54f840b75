// Seeded inputs, and the plain loops that the library's products are compared with.

/** Random words from xorshift, taken modulo `range`. */
export function words(count, start, range = 2 ** 32) {
  let x = start;
  return Uint32Array.from({ length: count }, () => {
    x ^= x << 13;
    x ^= x >>> 17;
    x ^= x << 5;
    return (x >>> 0) % range;
  });
}

/** Whole numbers from `-limit` to `limit`. */
export const signed = (Type, count, start, limit) => Type.from(words(count, start, 2 * limit + 1), (word) => word - limit);

/** Uploads `values` as a slice that starts `lead` elements into its buffer. */
export function sliceOn(gpu, values, lead) {
  const padded = new values.constructor(lead + values.length + 1);
  padded.set(values, lead);
  return gpu.upload(padded).slice(lead, values.length);
}

export function hostProduct(a, b, { m, n, k }, { transposeA, transposeB, batches = 1 } = {}) {
  return Array.from({ length: batches * m * n }, (_, at) => {
    const [batch, row, column] = [Math.floor(at / (m * n)), Math.floor(at / n) % m, at % n];
    let sum = 0;
    for (let i = 0; i < k; ++i) {
      sum += a[(batch * m * k + (transposeA ? i * m + row : row * k + i)) % a.length] * b[(batch * k * n + (transposeB ? column * k + i : i * n + column)) % b.length];
    }
    return sum;
  });
}
