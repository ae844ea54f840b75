#include "native/machine.hpp"

#include <sys/ioctl.h>
#include <unistd.h>

#include <array>

namespace gpuassay::native {

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::optional<int> terminal_width(std::FILE* stream) {
  if (isatty(fileno(stream)) == 0) return std::nullopt;
  winsize size{};
  ioctl(fileno(stream), TIOCGWINSZ, &size);
  return size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace gpuassay::native
