// Every reader must either throw gpuassay::Error or give something sound. The environment variable
// GPUASSAY_FUZZ_READER names the reader, and seeds/ has a folder of that name.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "analysis/findings.hpp"
#include "bench/axes.hpp"
#include "gpu/user_slots.hpp"
#include "gpu/wgpu/wgsl.hpp"
#include "gpuassay/error.hpp"
#include "gpuassay/graph_file.hpp"
#include "graph/files/read.hpp"
#include "graph/files/write.hpp"
#include "measure/result_json.hpp"
#include "report/check_table.hpp"
#include "report/exports.hpp"
#include "report/fleet_overview.hpp"
#include "report/html.hpp"
#include "report/ranking_table.hpp"
#include "report/table.hpp"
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

/// What is read and can be written must read back. Input of another format is passed over, so that
/// the fuzzer spends its time on one reader.
void graph_file(std::string_view bytes, graph::FileFormat format, const ReadOptions& options) {
  const base::Files files({{"input", std::string(bytes)}});
  if (graph::Source source(files.open("input")); format_of(source, "input", options) != format)
    return;
  const GraphFile file = graph::read_matrix(files, "input", options, true);
  require_sound(file, options);
  if (file.edges.nodes == 0 || file.edges.nodes > 1000) return;
  for (const auto xml : {graph::XmlFormat::graphml, graph::XmlFormat::gexf}) {
    const base::Files written({{"written", graph::graph_xml(file, xml)}});
    try {
      require(graph::read_matrix(written, "written", {.allow_negative_weights = true}, true)
                  .edges.nodes == file.edges.nodes);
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

/// A result that is read must come through everything that works on results.
void result_file(std::string_view bytes) {
  measure::Result result = measure::parse_result(bytes, "input");
  analysis::interpret(result);
  measure::parse_result(to_text(result), "written");
  const std::vector<measure::ResultFile> files{{"a", result}, {"b", result}};
  const auto table = result.kind == "check"
                         ? report::check_table
                         : (result.kind == "kernel" ? report::ranking_table : report::result_table);
  if (result.adapter) require(!table(result, {}).empty());
  require(!report::markdown(files).empty() && !report::csv(files).empty());
  require(!report::gbench(files).empty());
  require(report::report_data(files, {}).is_object() && report::fleet_overview(files).is_object());
}

using Reader = std::function<void(std::string_view)>;

Reader graph_reader(graph::FileFormat format, const ReadOptions& options = {}) {
  return [=](std::string_view bytes) { graph_file(bytes, format, options); };
}

/// The calls that each input is given to.
std::vector<Reader> readers_called(const std::string& name) {
  using graph::FileFormat;
  using Bytes = std::string_view;
  const ReadOptions described{
      .undirected = true, .allow_negative_weights = true, .skip = 1, .columns = {"2", "from", "3"}};
  const std::map<std::string, std::vector<Reader>> readers{
      {"edge-list",
       {graph_reader(FileFormat::edge_list), graph_reader(FileFormat::edge_list, described)}},
      {"adjacency-list",
       {graph_reader(FileFormat::adjacency_list, {.no_comments = true, .adjacency_list = true})}},
      {"matrix-market", {graph_reader(FileFormat::matrix_market)}},
      {"graphml", {graph_reader(FileFormat::xml)}},
      {"gexf", {graph_reader(FileFormat::xml)}},
      {"gml", {graph_reader(FileFormat::gml)}},
      {"pajek", {graph_reader(FileFormat::pajek)}},
      {"node-table", {node_table}},
      {"node-values",
       {[](Bytes bytes) { require(read_personalization(saved(bytes), NodeNames(3)).size() == 3); },
        [](Bytes bytes) { require(read_positions(saved(bytes), NodeNames(3), 2).size() == 6); }}},
      {"npy", {[](Bytes bytes) {
         const auto layout = tune::Layout::flat(*tune::scalar_type("f32"), {2, 1});
         require(tune::read_data_file({}, saved(bytes), layout).size() == 8);
       }}},
      {"axes", {[](Bytes bytes) {
         require(!bench::parse_axes({std::string(bytes)}).front().values.empty());
       }}},
      {"expression", {[](Bytes bytes) {
         tune::Evaluator evaluator({{"n", std::int64_t{64}}, {"word", "x"}});
         require(evaluator.count({std::string(bytes)}) > 0);
       }}},
      {"spec", {[](Bytes bytes) { require(!tune::read_spec({}, saved(bytes)).passes.empty()); }}},
      {"result", {result_file}},
      {"wgsl", {declarations}},
      {"kernel", {whole_kernel}},
      {"starter", {[](Bytes bytes) {
         const base::Files files({{"k.wgsl", std::string(bytes)}});
         require(!tune::starter_spec(files, "k.wgsl", "k.wgsl").empty());
       }}}};
  return readers.at(name);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const char* const name = std::getenv("GPUASSAY_FUZZ_READER");
  static const std::vector<Reader> readers = readers_called(name == nullptr ? "" : name);
  for (const Reader& read : readers) {
    try {
      read({reinterpret_cast<const char*>(data), size});
    } catch (const Error& error) {
      require(*error.what() != '\0');
    }
  }
  return 0;
}
