#include "graph/files/source.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <cerrno>
#include <cstring>
#include <map>
#include <numeric>

#include "gpuassay/error.hpp"
#include "graph/parallel.hpp"

namespace gpuassay::graph {
namespace {

/// Also the longest line.
constexpr unsigned block_bytes = 2 << 20;
constexpr std::uint64_t most_edges = 1U << 30;

/// Closing standard input is left to the program.
int keep_open(gzFile /*file*/) { return 0; }

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::string cited(std::string_view text) {
  return fmt::format("\"{:.60}{}\"", text, text.size() > 60 ? "…" : "");
}

Source::Source(const std::filesystem::path& path,
               std::function<void(const ReadProgress&)> on_progress)
    : name_(path == "-" ? "standard input" : path.string()),
      on_progress_(std::move(on_progress)),
      file_(path == "-" ? gzdopen(0, "rb") : gzopen(name_.c_str(), "rb"),
            path == "-" ? keep_open : gzclose) {
  if (!file_)
    throw Error(ErrorCode::io, fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  gzbuffer(file_.get(), 1 << 17);
  std::error_code is_a_pipe;
  if (const std::uint64_t size = file_size(path, is_a_pipe); !is_a_pipe && path != "-")
    stored_bytes_ = size;

  read(head_text_);
  carried_.swap(head_text_);
  if (carried_.starts_with("PK\3\4"))
    refuse("this is a zip archive or a workbook; unpack it, or save it as CSV");
  if (carried_.find('\0') != std::string::npos)
    refuse(1,
           "not UTF-8 text; if it is UTF-16, save it as UTF-8, and if it is an archive, unpack it");
  if (carried_.starts_with("\xef\xbb\xbf")) carried_.erase(0, 3);
  if (carried_.find('\n') == std::string::npos) head_.ending = '\r';
  if (!refill_head()) refuse(1, "the file is empty");
}

void Source::refuse(const std::string& cause) const {
  throw Error(ErrorCode::invalid_argument, fmt::format("{}: {}", name_, cause));
}

void Source::refuse(std::uint64_t line, const std::string& cause) const {
  throw Error(ErrorCode::invalid_argument, fmt::format("{}:{}: {}", name_, line, cause));
}

void Source::read(std::string& block) {
  block.resize(block_bytes);
  const int room = static_cast<int>(block_bytes - carried_.size());
  const int count = gzread(file_.get(), &block[block_bytes - room], room);
  int status = Z_OK;
  gzerror(file_.get(), &status);
  if (status == Z_ERRNO)
    throw Error(ErrorCode::io, fmt::format("cannot read {}: {}", name_, std::strerror(errno)));
  if (status != Z_OK) refuse("the gzip data is truncated or damaged");
  ended_ = count < room;
  block.resize(block_bytes - room + count);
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
  if (edges > most_edges)
    throw Error(ErrorCode::too_large, fmt::format("{}: over the limit of 2^30 edges", name_));
  if (!on_progress_) return;
  ReadProgress progress{.edges = edges};
  if (stored_bytes_ > 0)
    progress.share =
        static_cast<double>(gzoffset(file_.get())) / static_cast<double>(stored_bytes_);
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
  in_parallel(ended_ ? 1 : cores(), [&](std::size_t /*worker*/) {
    std::string block;
    std::unique_lock lock(mutex);
    while (!stopped && (counts.size() == 1 || !ended_ || !carried_.empty())) {
      const std::size_t index = counts.size() - 1;
      Lines lines{head_.rest, head_.ending};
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
