#include "cli/commands.hpp"
#include "cli/exit_code.hpp"
#include "cli/isolate.hpp"
#include "cli/output.hpp"
#include "gpu/device.hpp"
#include "os/os.hpp"
#include "report/table.hpp"

namespace gpuassay::cli {

int devices(const DevicesRequest& request) {
  const Output output(request.json);
  std::vector<AdapterInfo> adapters;
  std::optional<Error> failure =
      run_isolated({.work = [](const Send& send) { send({{"adapters", list_adapters()}}); },
                    .receive = [&](const Json& message) { message["adapters"].get_to(adapters); }});
  if (os::caught_signal() != 0) return exit_done;

  std::optional<std::size_t> chosen;
  try {
    if (!failure) chosen = gpu::choose_adapter(adapters, {}).index;
  } catch (const Error& error) {
    failure = error;
  }
  output.deliver(report::adapter_list(adapters, chosen, style_for(stdout)),
                 {{"adapters", adapters}, {"default", chosen ? Json(*chosen) : Json()}});
  if (failure) throw Error(*failure);
  return exit_done;
}

}  // namespace gpuassay::cli
