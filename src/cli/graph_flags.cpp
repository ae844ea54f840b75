#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/flags.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::cli {
namespace {

using Names = std::vector<std::string>;

/// A flag that takes one of the names or one of the characters of `choices`.
void add_character_flag(CLI::App& command, const std::string& flag, std::optional<char>& target, const std::map<std::string, char>& choices, const std::string& help) {
  const auto choose = [=, &target](const std::string& text) {
    for (const auto& [name, character] : choices) {
      if (text == name || text == std::string(1, character)) target = character;
    }
    if (!target) throw CLI::ValidationError(flag, "expected " + help);
  };
  command.add_option_function<std::string>(flag, choose, help)->type_name("NAME");
}

void add_reading_flags(CLI::App& command, ReadOptions& reading) {
  command.option_defaults()->group("Reading");
  command.add_flag("--undirected", reading.undirected, "Every edge goes both ways");
  command.add_flag("--unweighted", reading.unweighted, "Ignore the file's weights");
  add_character_flag(command, "--delimiter", reading.delimiter, {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}, {"bar", '|'}}, "comma, semicolon, tab, space or bar");
  add_character_flag(command, "--decimal", reading.decimal_mark, {{"point", '.'}, {"comma", ','}}, "point or comma");
  command.add_option("--skip", reading.skip, "Lines to pass over at the start")->check(within(0, 1e9, "0 or more"))->type_name("N");
  command.add_flag("--no-header", reading.no_header, "The first row is an edge, whatever it looks like");
  command.add_option("--columns", reading.columns, "Their names in the header, or numbers from 1")->delimiter(',')->allow_extra_args(false)->type_name("SOURCE,TARGET[,WEIGHT]");
}

/// The flags that follow are for these algorithms alone.
void only_for(CLI::App& command, const Names& algorithms) { command.option_defaults()->group(fmt::format("For {}", fmt::join(algorithms, ", "))); }

void require_flags_apply(const CLI::App& command, const std::string& algorithm) {
  for (const CLI::Option* option : command.get_options()) {
    const std::string& group = option->get_group();
    if (option->count() == 0 || !group.starts_with("For ") || group.find(algorithm) != std::string::npos) continue;
    throw Error(ErrorCode::invalid_argument, fmt::format("{} is for {}, not {}", option->get_name(), group.substr(4), algorithm));
  }
}

}  // namespace

void add_graph_flags(CLI::App& command, GraphRequest& request) {
  const Names algorithms{"pagerank", "hits", "eigenvector", "katz", "degree", "components"};
  command.add_option("ALGORITHM", request.algorithm, fmt::to_string(fmt::join(algorithms, ", ")))->required()->check(CLI::IsMember(algorithms).description(""))->type_name("");
  command.add_option("FILE", request.file, "An edge list or a Matrix Market file, perhaps gzipped; - is standard input")->required()->type_name("");
  add_file_flag(command, "--out", "the CSV", request.files["--out"]);
  add_file_flag(command, "--json", "the summary as JSON", request.files["--json"]);
  command.add_option("--top", request.top, "Only the first N rows")->check(within(1, 1e18, "1 or more"))->type_name("N");
  add_reading_flags(command, request.reading);

  only_for(command, {"pagerank", "hits", "eigenvector", "katz"});
  command.add_option("--tolerance", request.tolerance, "The relative change at which to stop [1e-6]")->check(within(0, 1, "from 0 to 1"))->type_name("X");
  command.add_option("--max-iterations", request.max_iterations, "When to give up [1000]")->check(within(1, 1e9, "from 1 to 10^9"))->type_name("N");
  only_for(command, {"pagerank"});
  command.add_option("--damping", request.damping, "The chance of following an arc [0.85]")->check(within(0, 1, "from 0 to 1"))->type_name("X");
  command.add_option("--personalize", request.personalize, "Rows of a node and its weight")->type_name("FILE");
  only_for(command, {"katz"});
  command.add_option("--alpha", request.alpha, "What a step of a path counts for [0.1]")->check(within(0, 1e30, "0 or more"))->type_name("X");

  add_adapter_flags(command, request.adapter);
  add_timeout_flag(command, request.timeout);
  command.parse_complete_callback([&] { require_flags_apply(command, request.algorithm); });
}

}  // namespace gpuassay::cli
