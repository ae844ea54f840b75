// PROVISIONAL
#include <numeric>
#include <cmath>
#include "bindings/assay/explorer/explored.hpp"
#include "gpuassay/centrality.hpp"
namespace gpuassay::bindings {
namespace {
Value style_graph(const Value&) {
  Explored& open = explored();
  const Context& c = open.graph.context();
  auto r = c.download(pagerank(open.graph).scores);
  const std::size_t n = r.size();
  open.columns = {{"pagerank", r}};
  open.order.resize(n); open.places.resize(n);
  std::iota(open.order.begin(), open.order.end(), 0);
  std::ranges::stable_sort(open.order, std::greater(), [&](auto i) { return r[i]; });
  std::vector<std::uint32_t> s(4 * n);
  for (std::size_t i = 0; i < n; ++i) { auto v = open.order[i]; open.places[v] = i; s[4*v] = n - i; s[4*v+1] = std::bit_cast<std::uint32_t>(std::sqrt(r[v] * float(n))); s[4*v+2] = v % 2 ? 0xffb85224 : 0xff2080e0; s[4*v+3] = v % 2; }
  c.write(graph::Words(open.device_styles.bytes()), s); c.write(open.device_order, open.order);
  return {{"legend", Value::array()}, {"notes", Value::array()}, {"largest", open.named(std::span(open.order).first(std::min<std::size_t>(n, 8)))}};
}
}
Value looks_for(const GraphFile&) { return {{"colours", Value::array()}, {"sizes", Value::array()}}; }
Methods look_methods() { return {{"styleGraph", style_graph}}; }
Methods saving_methods() { return {}; }
}
