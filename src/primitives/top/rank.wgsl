// A rank is a key's bits, changed so that a better key has a higher rank.
fn rank_of(bits: u32) -> u32 {
  return bits ^ (bitcast<u32>(bitcast<i32>(bits) >> 31u) & parameters.if_negative) ^ parameters.flip;
}

const CHUNK = {{ chunk }}u;
const NO_INDEX = 0xffffffffu;
