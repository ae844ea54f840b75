#pragma once

#include <gmock/gmock.h>

#include "gpuassay/error.hpp"

namespace gpuassay::test {

/// Matches a function that throws Error with this code and a message that holds `text`.
inline auto throws(ErrorCode code, const std::string& text = "") {
  return testing::Throws<Error>(
      testing::AllOf(testing::Property(&Error::code, code),
                     testing::Property(&Error::what, testing::HasSubstr(text))));
}

}  // namespace gpuassay::test
