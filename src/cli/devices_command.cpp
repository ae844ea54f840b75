#include "cli/exit_code.hpp"
#include "cli/output.hpp"
#include "cli/terminal_front.hpp"
#include "native/signals.hpp"
#include "report/table.hpp"
#include "workflow/adapters.hpp"

namespace gpuassay::cli {

int devices_command(const DevicesArguments& arguments) {
  const Output output(arguments.json);
  const std::vector<AdapterInfo> adapters = workflow::all_adapters(silent_front());
  if (native::caught_signal() != 0) return exit_done;

  std::optional<std::size_t> chosen;
  const std::optional<Error> failure =
      workflow::error_from([&] { chosen = workflow::default_adapter(adapters).index; });
  const int saved =
      output.deliver(report::adapter_list(adapters, chosen, style_for(stdout)),
                     {{"adapters", adapters}, {"default", chosen ? Json(*chosen) : Json()}});
  if (failure) throw Error(*failure);
  return saved;
}

}  // namespace gpuassay::cli
