// Every reader must either throw gpuassay::Error or give something sound. The first byte of an
// input names the reader.
#include <algorithm>
#include <cmath>

#include "bench/axes.hpp"
#include "gpu/user_slots.hpp"
#include "gpu/wgpu/wgsl.hpp"
#include "gpuassay/error.hpp"
#include "gpuassay/graph_file.hpp"
#include "graph/files/read.hpp"
#include "graph/files/write.hpp"
#include "measure/result_json.hpp"
#include "support/folder.hpp"
#include "tune/data/data_file.hpp"
#include "tune/source/probes.hpp"
#include "tune/spec_kernel.hpp"
#include "tune/starter.hpp"

namespace {

using namespace gpuassay;

void require(bool holds) {
  if (!holds) std::abort();
}

std::string saved(std::string_view bytes) {
  static const test::Folder folder;
  // Truncating a file makes some file systems write it out first.
  std::filesystem::remove(folder / "input");
  std::ofstream(folder / "input") << bytes;
  const std::ofstream shader(folder / "k.wgsl", std::ios::app);
  return folder / "input";
}

void require_sound(const GraphFile& file, const ReadOptions& options = {}) {
  const EdgeList& edges = file.edges;
  require(file.names.size() == edges.nodes && edges.sources.size() == edges.targets.size());
  require(edges.weights.empty() || edges.weights.size() == edges.sources.size());
  for (std::size_t i = 0; i < edges.sources.size(); ++i)
    require(std::max(edges.sources[i], edges.targets[i]) < edges.nodes);
  for (const float weight : edges.weights)
    require(std::isfinite(weight) && (weight >= 0 || options.allow_negative_weights));
  for (const NodeAttribute& attribute : file.attributes)
    require(attribute.values.size() == edges.nodes);
}

/// What is read and can be written must read back.
void graph_file(std::string_view bytes, const ReadOptions& options) {
  const GraphFile file = read_graph(saved(bytes), options);
  require_sound(file, options);
  if (file.edges.nodes == 0 || file.edges.nodes > 1000) return;
  for (const auto format : {graph::XmlFormat::graphml, graph::XmlFormat::gexf}) {
    const std::string path = saved(graph::graph_xml(file, format));
    try {
      require(read_graph(path, {.allow_negative_weights = true}).edges.nodes == file.edges.nodes);
    } catch (const Error&) {
      require(false);
    }
  }
}

void node_table(std::string_view bytes) {
  const base::Files files({{"edges", "a b\nb 3\n"}, {"nodes", std::string(bytes)}});
  require_sound(graph::read_matrix(files, "edges", {.nodes = "nodes"}, true));
}

/// Each scalar lies inside its buffer, and after the one before it.
void sound_layout(const tune::Layout& layout) {
  for (const tune::Field& field : layout.fields) {
    const std::size_t last = field.place(field.count - 1).offset;
    require(field.offset <= last && last + field.scalar->size <= layout.bytes());
    require(field.place(field.count - 1).ordinal < layout.scalars);
    layout.label(last);
  }
}

/// Goes on after a declaration that cannot be worked out, so that each is tried.
void declarations(std::string_view wgsl) {
  const reflect::Module module(
      reflect::Source::of({"k.wgsl", gpu::wgpu::adapted_wgsl(std::string(wgsl))}));
  for (const reflect::Declaration& declared : module.declarations()) {
    reflect::Constants constants(module, {{"n", 3}});
    try {
      if (declared.kind == reflect::Declaration::Kind::function) {
        for (const auto& variable : bound_variables(constants, uses_of(module, declared)))
          gpu::slot_of(module, variable);
      } else if (!declared.value.empty()) {
        require(std::isfinite(constants.value({&declared.name, 1}).number));
      } else {
        const auto type = reflect::Types(constants).of(
            declared.type.empty() ? reflect::Tokens(&declared.name, 1) : declared.type);
        sound_layout(tune::Layout(type->open_array() != nullptr ? with_length(type, 3) : type));
      }
    } catch (const Error& error) {
      require(*error.what() != '\0');
    }
  }
}

/// A spec, and after a line of "====" its shader. Every probe must keep the shader's lines.
void whole_kernel(std::string_view bytes) {
  const std::size_t split = std::min(bytes.find("\n====\n"), bytes.size());
  const base::Files files({{"k.toml", std::string(bytes.substr(0, split))},
                           {"k.wgsl", std::string(bytes.substr(std::min(split + 6, bytes.size())))},
                           {"more.wgsl", "#pragma once\n#define MORE 4\n"}});
  const auto spec = std::make_shared<const tune::Spec>(tune::read_spec(files, "k.toml"));
  measure::Fields point;
  for (const measure::Axis& axis : spec->axes) point[axis.name] = axis.values.back();
  const tune::ConfigurationPointer planned = tune::Planner(spec).plan({&point, 1}).front();
  for (const tune::Data& data : planned->data) sound_layout(data.view.value_or(data.layout));
  for (const tune::Program& program : planned->programs) {
    for (const gpu::Shader& probe :
         {program.roomy_shader, tune::with_loop_alarm(program.shader, 9),
          tune::with_bounded_loops(program.shader), tune::with_zeroed_memory(program.shader)})
      require(std::ranges::count(probe.render(), '\n') >=
              std::ranges::count(program.shader.render(), '\n'));
    tune::with_overrides_set(program.shader.user.value_or(gpu::UserCode()));
  }
}

void read(char reader, std::string_view bytes) {
  switch (reader) {
    case 'g': return graph_file(bytes, {});
    case 'G':
      return graph_file(bytes, {.undirected = true,
                                .allow_negative_weights = true,
                                .skip = 1,
                                .columns = {"2", "from", "3"}});
    case 'j': return graph_file(bytes, {.no_comments = true, .adjacency_list = true});
    case 't': return node_table(bytes);
    case 'p': return require(read_personalization(saved(bytes), NodeNames(3)).size() == 3);
    case 'P': return require(read_positions(saved(bytes), NodeNames(3), 2).size() == 6);
    case 'n':
      return require(tune::read_data_file({}, saved(bytes),
                                          tune::Layout::flat(*tune::scalar_type("f32"), {2, 1}))
                         .size() == 8);
    case 'a': return require(!bench::parse_axes({std::string(bytes)}).front().values.empty());
    case 'e':
      return require(
          tune::Evaluator({{"n", std::int64_t{64}}, {"word", "x"}}).count({std::string(bytes)}) >
          0);
    case 's': return require(!tune::read_spec({}, saved(bytes)).passes.empty());
    case 'r': measure::parse_result(bytes, "input"); return;
    case 'w': return declarations(bytes);
    case 'k': return whole_kernel(bytes);
    case 'i':
      return require(
          !tune::starter_spec(base::Files({{"k.wgsl", std::string(bytes)}}), "k.wgsl", "k.wgsl")
               .empty());
    default: return;
  }
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  try {
    if (size > 0) read(bytes.front(), bytes.substr(1));
  } catch (const Error& error) {
    require(*error.what() != '\0');
  }
  return 0;
}
