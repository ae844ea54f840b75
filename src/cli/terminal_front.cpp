#include "cli/terminal_front.hpp"

#include "base/escape.hpp"
#include "cli/progress_bar.hpp"
#include "native/front.hpp"

namespace gpuassay::cli {

workflow::Front terminal_front(const Hooks& hooks, workflow::Events events) {
  const auto bar = std::make_shared<ProgressBar>();
  workflow::Front front = native::make_front([=] { bar->draw(); });
  front.events = std::move(events);
  // The bar is wiped first, so that what `on_start` prints does not land on the bar's line.
  front.events.on_start = [=, on_start = front.events.on_start](const measure::Result& result) {
    bar->wipe();
    on_start(result);
  };
  front.events.on_progress = [=](const workflow::Progress& progress) {
    bar->update(base::printable(progress.activity), progress.time_left);
  };
  front.host.open = [rewrite = hooks.rewrite_shader](const AdapterChoice& choice) {
    return Context({choice, rewrite});
  };
  if (hooks.after_row) front.host.after_row = hooks.after_row;
  return front;
}

workflow::Front silent_front() {
  return native::make_front([] {});
}

}  // namespace gpuassay::cli
