// Choosing benchmarks, checks or rows by patterns such as "f32-*". An entry is anything with an
// `id` and a `group`.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "gpuassay/error.hpp"

namespace gpuassay::base {

/// Shell-style matching, with `*`, `?` and `[…]`.
bool glob_matches(const std::string& glob, const std::string& text);

/// Whether one of `globs` matches the entry's id or its group.
template <class Entry>
bool matches_any(const std::vector<std::string>& globs, const Entry& entry) {
  return std::ranges::any_of(globs, [&](const std::string& glob) {
    return glob_matches(glob, entry.id) || glob_matches(glob, entry.group);
  });
}

/// The entries that match any of `globs`, in their order, or all entries if there is no glob.
///
/// A glob that matches nothing is most likely a typing mistake, and throws invalid_argument. The
/// message calls an entry `noun`, and ends with `hint` unless there is a better suggestion.
template <class Entry>
std::vector<Entry> select(std::vector<Entry> all, const std::vector<std::string>& globs,
                          const std::string& noun, const std::string& hint) {
  const auto matches_none = [&](const std::string& glob) {
    return std::ranges::none_of(all,
                                [&](const Entry& entry) { return matches_any({glob}, entry); });
  };
  if (const auto unmatched = std::ranges::find_if(globs, matches_none); unmatched != globs.end()) {
    const std::string wider = "*" + *unmatched + "*";
    throw Error(ErrorCode::invalid_argument,
                '"' + *unmatched + "\" matches no " + noun + "; " +
                    (matches_none(wider) ? hint : "did you mean '" + wider + "'?"));
  }
  std::erase_if(all,
                [&](const Entry& entry) { return !globs.empty() && !matches_any(globs, entry); });
  return all;
}

}  // namespace gpuassay::base
