#include "base/glob.hpp"

#include <fnmatch.h>

namespace gpuassay::base {

bool glob_matches(const std::string& glob, const std::string& text) {
  return fnmatch(glob.c_str(), text.c_str(), 0) == 0;
}

}  // namespace gpuassay::base
