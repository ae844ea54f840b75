// The flags that say how to read a graph's file.
#include "cli/flags.hpp"

namespace gpuassay::cli {
namespace {

/// Adds a flag that takes one of the names or one of the characters of `choices`. `names` lists the
/// choices in words, for the help and the error message.
void add_character_flag(CLI::App& command, const std::string& flag, std::optional<char>& target,
                        const std::map<std::string, char>& choices, const std::string& meaning,
                        const std::string& names) {
  const auto choose = [=, &target](const std::string& text) {
    for (const auto& [name, character] : choices) {
      if (text == name || text == std::string(1, character)) target = character;
    }
    if (!target) throw CLI::ValidationError(flag, "expected " + names);
  };
  command.add_option_function<std::string>(flag, choose, meaning + ": " + names)->type_name("NAME");
}

}  // namespace

void add_reading_flags(CLI::App& command, ReadOptions& reading) {
  command.option_defaults()->group("Reading");
  command
      .add_option("--nodes", reading.nodes,
                  "Take labels, other attributes and isolated nodes from the table in FILE")
      ->type_name("FILE");
  command.add_flag("--undirected", reading.undirected, "Treat every edge as going both ways");
  command
      .add_flag("--directed", reading.directed,
                "Treat every edge as going one way, even if the file says otherwise")
      ->excludes("--undirected");
  command.add_flag("--unweighted", reading.unweighted, "Ignore the file's weights");
  const auto choose_repeats = [&reading](const std::string& text) {
    if (text != "sum" && text != "last")
      throw CLI::ValidationError("--repeated", "expected sum or last");
    reading.repeated = text == "sum" ? Repeats::add : Repeats::keep_last;
  };
  command
      .add_option_function<std::string>(
          "--repeated", choose_repeats,
          "The weight of a repeated edge: sum or last [last; sum in Matrix Market]")
      ->type_name("NAME");
  command.add_flag("--adjacency-list", reading.adjacency_list,
                   "Each row is a node and its neighbours [if the file's name ends in .adjlist]");
  add_character_flag(
      command, "--delimiter", reading.delimiter,
      {{"comma", ','}, {"semicolon", ';'}, {"tab", '\t'}, {"space", ' '}, {"bar", '|'}},
      "The character between fields", "comma, semicolon, tab, space or bar");
  add_character_flag(command, "--decimal", reading.decimal_mark, {{"point", '.'}, {"comma", ','}},
                     "The decimal mark in weights", "point or comma");
  command.add_option("--skip", reading.skip, "Skip the first N lines of the file")
      ->check(within(0, 1e9, "0 or more"))
      ->type_name("N");
  command.add_flag("--no-header", reading.no_header,
                   "Read the first row as an edge, even if it looks like a header");
  command.add_flag("--no-comments", reading.no_comments,
                   "Read lines that start with # or % as rows, not as comments");
  command
      .add_option(
          "--columns", reading.columns,
          "The columns to read, by their names in the header or their numbers counting from 1")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->type_name("SOURCE,TARGET[,WEIGHT]");
}

}  // namespace gpuassay::cli
