#include "cli/completion.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "cli/commands.hpp"
#include "workflow/catalogue.hpp"

namespace gpuassay::cli {
namespace {

using WordSet = std::set<std::string>;

/// The words that `command` accepts besides flags and files, such as benchmark ids.
WordSet arguments_of(const std::string& command) {
  WordSet words;
  const auto add = [&](const auto& entries, bool groups) {
    for (const auto& entry : entries) {
      words.insert(entry.id);
      if (groups) words.insert(entry.group);
    }
  };
  if (command == "run" || command == "list") add(workflow::list_benchmarks({}), true);
  if (command == "sweep" || command == "explain") add(workflow::list_benchmarks({}), false);
  if (command == "check") add(workflow::list_checks({}), true);
  if (command == "graph") {
    for (const workflow::GraphMeasure& measure : workflow::graph_measures())
      words.insert(measure.name);
  }
  if (command == "completion") words = {"bash", "fish", "zsh"};
  return words;
}

std::string bash_script(const std::vector<const CLI::App*>& commands) {
  WordSet names;
  std::string cases;
  for (const CLI::App* command : commands) {
    names.insert(command->get_name());
    WordSet flags;
    WordSet valued;
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& name : option->get_lnames())
        (option->get_items_expected_max() > 0 ? valued : flags).insert("--" + name);
    }
    cases += fmt::format("    {}) flags='{}' valued='{}' words='{}' ;;\n", command->get_name(),
                         fmt::join(flags, " "), fmt::join(valued, " "),
                         fmt::join(arguments_of(command->get_name()), " "));
  }
  return fmt::format(R"sh(_gpuassay() {{
  local typed=${{COMP_WORDS[COMP_CWORD]}} flags='--help --version' valued='' words=''
  case ${{COMP_WORDS[1]}} in
{}  esac
  [[ $COMP_CWORD == 1 ]] && words='{}'
  [[ $typed == -* ]] && words="$flags $valued"
  [[ " $valued " == *" ${{COMP_WORDS[COMP_CWORD-1]}} "* ]] && words=''
  [[ ${{COMP_WORDS[1]}} == graph && $COMP_CWORD -gt 2 && $typed != -* ]] && words=''
  local listed=''
  [[ ${{COMP_WORDS[1]}} == graph && $typed == *,* ]] && listed=${{typed%,*}},
  COMPREPLY=($(compgen -P "$listed" -W "$words" -- "${{typed#"$listed"}}"))
}}
complete -o default -F _gpuassay gpuassay
)sh",
                     cases, fmt::join(names, " "));
}

std::string fish_script(const std::vector<const CLI::App*>& commands) {
  const auto quoted = [](const std::string& text) {
    return "'" + CLI::detail::find_and_replace(text, "'", "\\'") + "'";
  };
  std::string script;
  for (const CLI::App* command : commands) {
    const std::string& name = command->get_name();
    const std::string within =
        fmt::format("complete -c gpuassay -n '__fish_seen_subcommand_from {}'", name);
    script += fmt::format("complete -c gpuassay -n __fish_use_subcommand -f -a {} -d {}\n", name,
                          quoted(command->get_description()));
    script += fmt::format("{} -a '{}'\n", within, fmt::join(arguments_of(name), " "));
    for (const CLI::Option* option : command->get_options()) {
      for (const std::string& flag : option->get_lnames())
        script += fmt::format("{} -l {}{} -d {}\n", within, flag,
                              option->get_items_expected_max() > 0 ? " -r" : "",
                              quoted(option->get_description()));
    }
  }
  return script;
}

}  // namespace

std::string completion_script(const CLI::App& app, const std::string& shell) {
  const std::vector<const CLI::App*> commands = app.get_subcommands({});
  if (shell == "fish") return fish_script(commands);
  return (shell == "zsh" ? "autoload -U +X bashcompinit && bashcompinit\n" : "") +
         bash_script(commands);
}

}  // namespace gpuassay::cli
