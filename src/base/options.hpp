// Messages that mention an option.
//
// Each front has its own name for an option: the command says `--skip 1`, and a C++ caller sets
// `skip = 1`. So the core never spells one out. It writes a marker into the message with
// `option`, and the front that shows the message replaces the markers with `with_options_named`.
#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "gpuassay/error.hpp"

namespace gpuassay::base {

/// A marker for an option, and for a value to give it. `name` is the option's C++ field.
std::string option(std::string_view name, std::string_view value = {});

/// How a front writes an option with a value, which may be empty.
using OptionNamer = std::function<std::string(const std::string& name, const std::string& value)>;

std::string with_options_named(std::string_view message, const OptionNamer& namer);

/// As a flag of the command: "--no-header", "--skip 1".
std::string as_flag(const std::string& name, const std::string& value);
/// As a field of a C++ options struct: "no_header", "skip = 1".
std::string as_field(const std::string& name, const std::string& value);

/// Returns what `call` returns. If it throws Error, the options in the message are named first.
template <class Call>
auto naming_options(const OptionNamer& namer, const Call& call) {
  try {
    return call();
  } catch (const Error& error) {
    throw Error(error.code(), with_options_named(error.what(), namer));
  }
}

}  // namespace gpuassay::base
