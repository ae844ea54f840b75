// A tile's values in workgroup memory. Neighbouring threads load neighbouring values into it, and each
// thread then takes a run of ITEMS values out.

// This is odd, so that threads that step through their runs use different banks.
const ITEMS = {{ items }}u;
const TILE = THREADS * ITEMS;

var<workgroup> room: array<u32, TILE>;

fn stage(place: u32, value: T) {
  room[place] = bitcast<u32>(value);
}

fn staged(place: u32) -> T {
  return bitcast<T>(room[place]);
}

struct Stretch { first: u32, count: u32 }

// Where a thread finds its `nth` value, in an array that starts at `skip`. Threads past the end take the
// last value again, so that all loads are issued with no branch.
fn index_of(skip: u32, values: Stretch, lane: u32, nth: u32) -> u32 {
  return min(skip + values.first + lane + nth * THREADS, skip + max(values.first + values.count, 1u) - 1u);
}
