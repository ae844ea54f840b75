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
  const std::vector<AdapterInfo> adapters = all_adapters();
  if (os::caught_signal() != 0) return exit_done;

  std::optional<Error> failure;
  std::optional<std::size_t> chosen;
  try {
    chosen = gpu::choose_adapter(adapters, {}).index;
  } catch (const Error& error) {
    failure = error;
  }
  const int saved =
      output.deliver(report::adapter_list(adapters, chosen, style_for(stdout)),
                     {{"adapters", adapters}, {"default", chosen ? Json(*chosen) : Json()}});
  if (failure) throw Error(*failure);
  return saved;
}

}  // namespace gpuassay::cli
