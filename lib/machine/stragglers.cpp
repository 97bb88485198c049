#include "lib/machine/stragglers.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <span>

#include "lib/machine/memory_port.h"

namespace wavejit {
namespace {

using Round = StragglerRound;

// A round that fails, or that is too short to repay its start, is likely to be so again.
constexpr uint32_t kPauseAfterFailure = 64;
constexpr uint32_t kPauseAfterOneTrip = 8;

bool Overlap(const Round::Access& a, const Round::Access& b) {
  return a.host < b.host + b.bytes && b.host < a.host + a.bytes;
}

// If so, none overlap, and their order cannot show.
bool Ascend(std::span<const Round::Store> stores) {
  const auto steps_back = [](auto& a, auto& b) { return b.host < a.host + a.bytes; };
  return std::ranges::adjacent_find(stores, steps_back) == stores.end();
}

// Whether some load would have seen a store, had the lanes run together. The earliest store to each
// hash of a dword spares most loads the search.
bool LoadsMissStores(std::span<const Round::Access> loads, std::span<const Round::Store> stores) {
  std::array<uint32_t, 512> first_turns;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  first_turns.fill(UINT32_MAX);
  const auto for_each_dword = [&](const Round::Access& access, auto visit) {
    const auto start = reinterpret_cast<uintptr_t>(access.host);
    for (uintptr_t dword = start / 4; dword * 4 < start + access.bytes; ++dword) {
      visit(first_turns[dword % first_turns.size()]);
    }
  };
  for (const Round::Store& store : stores) {
    for_each_dword(store, [&](uint32_t& first) { first = std::min(first, store.turn); });
  }
  return std::ranges::any_of(loads, [&](const Round::Access& load) {
    bool may_follow = false;
    for_each_dword(load, [&](uint32_t first) { may_follow |= first < load.turn; });
    return may_follow && std::ranges::any_of(stores, [&](const Round::Store& store) {
             return store.turn < load.turn && Overlap(load, store);
           });
  });
}

// Compares host memory, since two mappings may share it.
uint32_t FindLoadsNearStores(const Wave& wave, const StragglerLoop& loop) {
  const Site lds = {0, wave.lds_bytes, wave.lds};
  const auto site = [&](uint16_t index) -> const Site& {
    return index == StragglerLoop::kLds ? lds : wave.port->sites[index];
  };
  uint32_t near = 0;
  for (unsigned i = 0; i < loop.loads.count; ++i) {
    const Site& load = site(loop.loads.indices[i]);
    for (unsigned j = 0; j < loop.stores.count; ++j) {
      const Site& store = site(loop.stores.indices[j]);
      if (load.host < store.host + store.size && store.host < load.host + load.size)
        near |= 1U << i;
    }
  }
  return near;
}

class Stragglers {
 public:
  // The logs are large, and are written before they are read.
  // NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init)
  Stragglers(Wave& wave, const StragglerLoop& loop) : wave_(wave), loop_(loop) {}

  uint64_t exec() const {
    const uint64_t high = loop_.wave_size == 64 ? wave_.sgprs[kExecRegister + 1] : 0;
    return high << 32 | wave_.sgprs[kExecRegister];
  }

  // The wave's own code runs the trip in which its fuel runs out.
  uint32_t TripsInRound() const {
    const auto fuel = static_cast<uint32_t>(std::clamp<int64_t>(wave_.fuel, 0, INT32_MAX));
    const uint32_t trips = std::min(Round::kMaxTrips, fuel / loop_.most_instructions);
    const uint32_t logged = std::popcount(exec()) * loop_.logged_accesses;
    return trips * logged <= Round::kMaxLogged ? trips : Round::kMaxLogged / logged;
  }

  bool RunRound(StragglerFunction function, uint32_t trips) {
    Round round = {
        trips, FindLoadsNearStores(wave_, loop_), lanes_.data(), {}, loads_.data(), stores_.data()};
    for (uint64_t left = exec(); left != 0; left &= left - 1, ++round.lane) {
      if (!function(&wave_, &round, std::countr_zero(left))) return false;
    }
    const std::span stores(stores_.data(), round.next_store);
    if (!stores.empty()) {
      const std::span loads(loads_.data(), round.next_load);
      if (!loads.empty() && LoadsMissStores(loads, stores)) return false;
      if (!Ascend(stores)) std::ranges::sort(stores, {}, &Round::Store::turn);
      for (const Round::Store& store : stores) Perform(store);
    }
    Commit(round);
    return true;
  }

 private:
  static void Perform(const Round::Store& store) {
    if (store.bytes == 4) {
      std::memcpy(store.host, store.data.data(), 4);
    } else {
      std::memcpy(store.host, store.data.data(), store.bytes);
    }
  }

  void SetBit(unsigned mask, unsigned lane, uint32_t bit) {
    uint32_t& word = wave_.sgprs[mask + lane / 32];
    word = (word & ~(1U << lane % 32)) | bit << lane % 32;
  }

  // The scalar registers end as the lane that went furthest left them.
  void Commit(const Round& round) {
    uint32_t furthest = 0;
    const Round::Lane* lane = lanes_.data();
    for (uint64_t left = exec(); left != 0; left &= left - 1, ++lane) {
      const unsigned number = std::countr_zero(left);
      // In half trips, since a lane that goes on is past one that has just left.
      const uint32_t distance = 2 * lane->trips + 1 - lane->finished;
      const auto& [count, registers] =
          lane->finished != 0 ? loop_.if_finished : loop_.if_unfinished;
      for (unsigned i = 0; i < count; ++i) {
        const StragglerLoop::Result& result = registers[i];
        if (result.kind == StragglerLoop::Result::kVector) {
          wave_.vgprs()[result.number * loop_.wave_size + number] = lane->results[i];
        } else if (result.kind == StragglerLoop::Result::kMaskBit) {
          SetBit(result.number, number, lane->results[i]);
        } else if (distance > furthest) {
          wave_.sgprs[result.number] = lane->results[i];
        }
      }
      furthest = std::max(furthest, distance);
      SetBit(kExecRegister, number, 1 - lane->finished);
    }
    uint32_t instructions = furthest / 2 * loop_.instructions[0];
    for (unsigned part = 1; part < StragglerLoop::kMaxParts; ++part) {
      instructions += std::popcount(round.ran[part]) * loop_.instructions[part];
    }
    wave_.fuel -= instructions;
    if (furthest == 2) wave_.straggler_pause = kPauseAfterOneTrip;
  }

  Wave& wave_;
  const StragglerLoop& loop_;
  std::array<Round::Lane, StragglerLoop::kMaxLanes> lanes_;
  std::array<Round::Access, Round::kMaxLogged> loads_;
  std::array<Round::Store, Round::kMaxLogged> stores_;
};

}  // namespace

bool RunStragglers(Wave* wave, const StragglerLoop* loop, StragglerFunction function) {
  if (wave->straggler_pause != 0) {
    --wave->straggler_pause;
    return false;
  }
  Stragglers stragglers(*wave, *loop);
  while (stragglers.exec() != 0) {
    const uint32_t trips = stragglers.TripsInRound();
    if (trips == 0) return false;
    if (!stragglers.RunRound(function, trips)) {
      wave->straggler_pause = kPauseAfterFailure;
      return false;
    }
  }
  return true;
}

}  // namespace wavejit
