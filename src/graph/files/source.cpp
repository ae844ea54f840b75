#include "graph/files/source.hpp"

#include <fmt/format.h>

#include <map>
#include <mutex>
#include <numeric>
#include <utility>

#include "base/escape.hpp"
#include "base/parallel.hpp"
#include "gpuassay/error.hpp"

namespace gpuassay::graph {
namespace {

/// The size of a block, which is also the limit on the length of a line.
constexpr unsigned block_bytes = 2 << 20;
constexpr std::uint64_t max_edges = 1U << 30;

}  // namespace

std::string cited(std::string_view text) {
  return fmt::format("\"{:.60}{}\"", base::printable(text.substr(0, 256)),
                     text.size() > 60 ? "…" : "");
}

std::string_view without_space(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t\r\n"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

Source::Source(base::InputStream input, std::function<void(const ReadProgress&)> on_progress)
    : file_(std::move(input)), on_progress_(std::move(on_progress)) {
  read(head_text_);
  carried_.swap(head_text_);
  if (carried_.starts_with("PK\3\4"))
    refuse("this is a zip archive or a workbook; unpack it, or save it as CSV");
  if (carried_.starts_with("\xef\xbb\xbf")) carried_.erase(0, 3);
}

std::string_view Source::take_bytes() {
  head_text_ = std::exchange(carried_, {});
  if (head_text_.empty() && !ended_) read(head_text_);
  return head_text_;
}

Lines& Source::head() {
  if (std::exchange(has_head_, true)) return head_;
  if (carried_.find('\0') != std::string::npos)
    refuse(1,
           "not UTF-8 text; if it is UTF-16, save it as UTF-8, and if it is an archive, unpack it");
  if (carried_.find('\n') == std::string::npos) head_.ending = '\r';
  if (!refill_head()) refuse(1, "the file is empty");
  return head_;
}

bool Source::take_line(std::string_view& line) {
  if (head().rest.empty() && !refill_head()) return false;
  line = head_.take();
  return true;
}

std::string Source::warning(std::uint64_t line, const std::string& text) const {
  return fmt::format("{}:{}: {}", name(), line, text);
}

void Source::refuse(const std::string& cause) const {
  throw Error(ErrorCode::invalid_argument, fmt::format("{}: {}", name(), cause));
}

void Source::refuse(std::uint64_t line, const std::string& cause) const {
  throw Error(ErrorCode::invalid_argument, warning(line, cause));
}

void Source::read(std::string& block) {
  // A small file ends within its first few bytes, and never costs a whole block.
  constexpr std::size_t first_read_bytes = 8 << 10;
  std::size_t filled = carried_.size();
  for (const std::size_t goal :
       {text_bytes_ == 0 ? first_read_bytes : 0, std::size_t{block_bytes}}) {
    if (goal <= filled || ended_) continue;
    block.resize(goal);
    const std::size_t count = file_.read(std::span(block).subspan(filled));
    text_bytes_ += count;
    filled += count;
    ended_ = filled < goal;
  }
  block.resize(filled);
}

void Source::fill(std::string& block) {
  if (ended_ || carried_.size() == block_bytes) {
    block = std::exchange(carried_, {});
  } else {
    read(block);
    std::ranges::copy(std::exchange(carried_, {}), block.begin());
  }
  if (ended_) return;
  const std::size_t end = block.rfind(head_.ending);
  if (end == std::string::npos) throw Fault("a line is longer than the limit of 2 MiB");
  carried_ = block.substr(end + 1);
  block.resize(end + 1);
}

bool Source::refill_head() {
  try {
    fill(head_text_);
  } catch (const Fault& fault) {
    refuse(head_.number + 1, fault.what());
  }
  head_.rest = head_text_;
  return !head_.rest.empty();
}

void Source::report(std::uint64_t edges) const {
  edges = std::max(edges, declared_edges_);
  if (edges > max_edges)
    throw Error(ErrorCode::too_large, fmt::format("{}: over the limit of 2^30 edges", name()));
  if (!on_progress_) return;
  ReadProgress progress{.edges = edges};
  if (const std::uint64_t size = file_.input().size().value_or(0); size > 0)
    progress.share = static_cast<double>(file_.input().bytes_read()) / static_cast<double>(size);
  on_progress_(progress);
}

std::vector<std::uint64_t> Source::parse_blocks(
    const std::function<Parser(std::size_t)>& parser_for) {
  std::mutex mutex;
  // The lines of the head that were taken, and then those of each block.
  std::vector<std::uint64_t> counts{head_.number};
  std::map<std::size_t, std::string> faults;
  std::uint64_t edges = 0;
  bool stopped = false;
  base::parallel_for(ended_ ? 1 : base::thread_count(), [&](std::size_t /*worker*/) {
    std::string block;
    std::unique_lock lock(mutex);
    while (!stopped && (counts.size() == 1 || !ended_ || !carried_.empty())) {
      const std::size_t index = counts.size() - 1;
      Lines lines{head_.rest, head_.ending, 0, head_.has_comments};
      counts.push_back(0);
      try {
        report(edges);
        if (index > 0) fill(block);
        if (index > 0) lines.rest = block;
        const Parser parse = parser_for(index);
        lock.unlock();
        const std::size_t found = parse(lines);
        lock.lock();
        edges += found;
        counts[index + 1] = lines.number;
      } catch (const Fault& fault) {
        if (!lock) lock.lock();
        stopped = true;
        counts[index + 1] = std::max<std::uint64_t>(lines.number, 1);
        faults[index] = fault.what();
      } catch (...) {
        if (!lock) lock.lock();
        stopped = true;
        throw;
      }
    }
  });
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
  if (!faults.empty()) refuse(counts[faults.begin()->first + 1], faults.begin()->second);
  return counts;
}

}  // namespace gpuassay::graph
