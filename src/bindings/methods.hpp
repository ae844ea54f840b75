// Calls from JavaScript into a module. Like the calls in the other direction (base/web/host.hpp),
// each names a method, and both its arguments and its reply are JSON.
#pragma once

#include <map>
#include <string>

#include "base/web/host.hpp"

namespace gpuassay::bindings {

namespace host = base::host;
using host::Value;

using Methods = std::map<std::string, Value (*)(const Value& arguments)>;

/// Each module defines this.
Methods methods();

/// `message` with its options named as in JavaScript, such as "noHeader".
std::string with_properties_named(std::string_view message);

/// Hands `event` to the callback that came with the current call. What the callback throws is
/// thrown here as an Error, and reaches the JavaScript caller as itself.
inline void notify(const Value& event) { host::call("notify", event); }

}  // namespace gpuassay::bindings
