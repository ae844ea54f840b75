// A block holds 32 weights as small integers, and one scale for them all.
#pragma once

#ifdef Q4
#define WORDS 4
#elif defined(Q8)
#define WORDS 8
#else
#error define Q4 or Q8
#endif

struct Block {
  scale: f32,
  quants: array<u32, WORDS>,
}

// Weights 4 * quad to 4 * quad + 3 of a block, before they are scaled.
fn four_weights(block: u32, quad: u32) -> vec4f {
#ifdef Q4
  let half = weights[block].quants[quad / 2u] >> (16u * (quad % 2u));
  return vec4f((vec4u(half) >> vec4u(0u, 4u, 8u, 12u)) & vec4u(15u)) - 8.0;
#else
  let word = vec4i(bitcast<i32>(weights[block].quants[quad]));
  return vec4f((word << vec4u(24u, 16u, 8u, 0u)) >> vec4u(24u));
#endif
}
