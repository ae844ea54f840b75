// What the files with the flags of `graph` share.
#pragma once

#include "cli/flags.hpp"

namespace gpuassay::cli {

/// The flags that follow are for these alone: algorithms, "forceatlas2" or "pictures".
void only_for(CLI::App& command, const std::vector<std::string>& users);

void add_layout_flags(CLI::App& command, workflow::GraphRequest& request);
void add_picture_flags(CLI::App& command, GraphArguments& arguments);

template <class Value, class Target>
CLI::Option* add_choice(CLI::App& command, const std::string& flag, Target& target,
                        const std::map<std::string, Value>& choices, const std::string& help) {
  return command
      .add_option_function<std::string>(
          flag, [choices, &target](const std::string& text) { target = choices.at(text); }, help)
      ->check(CLI::IsMember(choices).description(""))
      ->type_name("NAME");
}

}  // namespace gpuassay::cli
