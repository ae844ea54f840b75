// A dispatch too long for one dimension is folded into two, and may then hold a few workgroups more
// than were asked for, so callers compare this with their own count.
fn group_index(id: vec3u, count: vec3u) -> u32 {
  return id.y * count.x + id.x;
}
