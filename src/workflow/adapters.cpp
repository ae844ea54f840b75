#include "workflow/adapters.hpp"

#include <fmt/format.h>

#include "analysis/cards.hpp"
#include "base/options.hpp"
#include "gpu/choose_adapter.hpp"

namespace gpuassay::workflow {
namespace {

AdapterInfo card_at_local_rank(const AdapterChoice& choice, const Front& front) {
  const std::size_t rank = front.host.local_rank();
  const auto cards = choose_adapters({.backend = choice.backend, .require_gpu = choice.require_gpu},
                                     AdapterScope::each_card, front);
  if (rank < cards.size()) return cards[rank];
  throw Error(ErrorCode::invalid_argument,
              fmt::format("{}: the rank is {}, and this process sees {} card{}; start one task for "
                          "each card, and let each see them all",
                          base::option("adapter", by_local_rank), rank, cards.size(),
                          cards.size() == 1 ? "" : "s"));
}

/// Asks for the cards' UUIDs only if there is more than one card without them.
std::vector<AdapterInfo> each_card(const std::vector<AdapterInfo>& adapters,
                                   const AdapterInfo& best, const Front& front) {
  std::vector<measure::CheckedAdapter> cards(adapters.size());
  std::ranges::transform(adapters, cards.begin(),
                         [](const AdapterInfo& info) { return measure::CheckedAdapter{info}; });
  cards = analysis::distinct_cards(cards, best);
  const auto send_uuids = [&](const Channel& channel) {
    for (std::size_t i = 0; i < cards.size(); ++i) {
      if (const auto facts = front.host.describe_card(cards[i].info))
        channel.send({{"card", i}, {"uuid", facts->uuid}});
    }
  };
  const auto note_uuid = [&](const Json& message) {
    cards.at(message["card"].get<std::size_t>()).uuid = message["uuid"];
  };
  // A driver that fails here will fail again in the job, which records that.
  if (cards.size() > 1) front.run({.work = send_uuids, .receive = note_uuid});
  std::vector<AdapterInfo> distinct;
  for (const auto& card : analysis::distinct_cards(cards, best)) distinct.push_back(card.info);
  return distinct;
}

}  // namespace

std::vector<AdapterInfo> all_adapters(const Front& front) {
  std::vector<AdapterInfo> adapters;
  const std::optional<Error> failure =
      front.run({.work =
                     [&](const Channel& channel) {
                       channel.send({{"adapters", front.host.list_adapters()}});
                     },
                 .receive = [&](const Json& message) { message["adapters"].get_to(adapters); }});
  if (failure) throw Error(*failure);
  return adapters;
}

const AdapterInfo& default_adapter(const std::vector<AdapterInfo>& adapters) {
  return gpu::choose_adapter(adapters, {});
}

std::vector<AdapterInfo> choose_adapters(const AdapterChoice& choice, AdapterScope scope,
                                         const Front& front) {
  if (choice.index_or_name == by_local_rank) return {card_at_local_rank(choice, front)};
  std::vector<AdapterInfo> adapters = all_adapters(front);
  AdapterInfo best;
  try {
    best = gpu::choose_adapter(adapters, choice);
  } catch (const Error& error) {
    if (error.code() != ErrorCode::invalid_argument) throw;
    throw Error(error.code(), fmt::format("{}: {}", base::option("adapter"), error.what()));
  }
  if (scope == AdapterScope::one) return {best};
  if (scope == AdapterScope::each_card) return each_card(adapters, best, front);
  std::erase_if(adapters, [&](const AdapterInfo& adapter) {
    return adapter.backend != choice.backend.value_or(adapter.backend) ||
           (choice.require_gpu && adapter.is_software());
  });
  return adapters;
}

}  // namespace gpuassay::workflow
