// A scan on an application's own device, from its buffer, in its command encoder.
#include <gpuassay/gpuassay.hpp>
#include <gpuassay/interop.hpp>

#include <iostream>

#include "application.hpp"

int main() try {
  Application app;
  const gpuassay::Context gpu = gpuassay::adopt(app.adapter, app.device);
  const auto counts = gpuassay::wrap<std::uint32_t>(gpu, app.make_buffer({3, 1, 4, 1, 5}), 0, 5);
  const auto offsets = gpu.allocate<std::uint32_t>(5);
  const auto work = [&](gpuassay::Batch& batch) {
    gpuassay::exclusive_scan(batch, counts, {.output = offsets});
  };

  gpuassay::prepare(gpu, work);  // While loading, so that no frame waits.
  app.frame([&](WGPUCommandEncoder encoder) {
    gpuassay::Batch batch(gpu);
    work(batch);
    gpuassay::encode(batch, encoder);
  });
  for (const std::uint32_t offset : gpu.download(offsets)) std::cout << offset << ' ';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
