#include "lib/machine/stragglers.h"

#include <algorithm>
#include <bit>
#include <bitset>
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

uintptr_t DwordOf(const uint8_t* host) { return reinterpret_cast<uintptr_t>(host) / 4; }

// If so, none overlap, and their order cannot show.
bool KeepApart(std::span<const Round::Store> stores) {
  const auto steps_back = [](auto& a, auto& b) { return b.host < a.host + a.bytes; };
  if (std::ranges::adjacent_find(stores, steps_back) == stores.end()) return true;
  std::bitset<4096> taken;
  for (const Round::Store& store : stores) {
    for (uintptr_t dword = DwordOf(store.host); dword <= DwordOf(store.host + store.bytes - 1);
         ++dword) {
      if (taken[dword % taken.size()]) return false;
      taken[dword % taken.size()] = true;
    }
  }
  return true;
}

// Whether some load would have seen a store, had the lanes run together. Most are spared the search
// by a hash table of the earliest store that a load from each dword could reach.
bool LoadsMissStores(std::span<const Round::Access> loads, std::span<const Round::Store> stores,
                     uint32_t widest_load) {
  std::array<uint32_t, 1024> first_turns;  // NOLINT(cppcoreguidelines-pro-type-member-init)
  first_turns.fill(UINT32_MAX);
  for (const Round::Store& store : stores) {
    const uintptr_t last = DwordOf(store.host + store.bytes - 1);
    for (uintptr_t dword = DwordOf(store.host + 1 - widest_load); dword <= last; ++dword) {
      uint32_t& first = first_turns[dword % first_turns.size()];
      first = std::min(first, store.turn);
    }
  }
  return std::ranges::any_of(loads, [&](const Round::Access& load) {
    return first_turns[DwordOf(load.host) % first_turns.size()] < load.turn &&
           std::ranges::any_of(
               stores,
               [&](const Round::Store& store) {
                 return Overlap(load, store) && store.turn < load.turn;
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
  Stragglers(Wave& wave, const StragglerLoop& loop) : wave_(wave), loop_(loop) {
    round_.logged_loads = FindLoadsNearStores(wave, loop);
  }

  uint64_t exec() const {
    const uint64_t high = loop_.wave_size == 64 ? wave_.sgprs[kExecRegister + 1] : 0;
    return high << 32 | wave_.sgprs[kExecRegister];
  }

  // The wave's own code runs the trip in which its fuel runs out.
  uint32_t TripsInRound() const {
    const auto fuel = static_cast<uint32_t>(std::clamp<int64_t>(wave_.fuel, 0, INT32_MAX));
    const bool has_plenty = fuel >= Round::kMaxTrips * loop_.most_instructions;
    const uint32_t trips = has_plenty ? Round::kMaxTrips : fuel / loop_.most_instructions;
    const uint32_t logged = std::popcount(exec()) * loop_.logged_accesses;
    return trips * logged <= Round::kMaxLogged ? trips : Round::kMaxLogged / logged;
  }

  // One lane after another, the first loads would each wait for memory in turn.
  void FetchRows() const {
    if (!loop_.row) return;
    const Site& site = wave_.port->sites[loop_.row->site];
    const uint32_t* low = &wave_.vgprs()[size_t{loop_.row->low} * loop_.wave_size];
    const uint64_t shift = reinterpret_cast<uintptr_t>(site.host) - site.address;
    for (uint64_t left = exec(); left != 0; left &= left - 1) {
      const unsigned lane = std::countr_zero(left);
      const uint64_t address = uint64_t{low[loop_.wave_size + lane]} << 32 | low[lane];
      const auto* host = reinterpret_cast<const uint8_t*>(address + shift);
      __builtin_prefetch(host);
      __builtin_prefetch(host + 64);
    }
  }

  bool RunRound(StragglerFunction function, uint32_t trips) {
    Round& round = round_;
    round.most_trips = trips;
    round.finished = round.furthest = 0;
    round.ran = {};
    round.next_load = loads_.data();
    round.next_store = stores_.data();
    for (uint64_t left = exec(); left != 0; left &= left - 1) {
      if (!function(&wave_, &round, std::countr_zero(left))) return false;
    }
    const std::span stores(stores_.data(), round.next_store);
    if (!stores.empty()) {
      const std::span loads(loads_.data(), round.next_load);
      if (!loads.empty() && LoadsMissStores(loads, stores, loop_.widest_load)) return false;
      if (!KeepApart(stores)) std::ranges::sort(stores, {}, &Round::Store::turn);
      for (const Round::Store& store : stores) Perform(store);
    }
    Commit();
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

  // For 32 lanes, from `first` on. The loops have no branches, so that the compiler vectorises
  // them.
  void CopyLaneResults(const StragglerLoop::Results& results, unsigned first, uint32_t lanes) {
    if (lanes == 0) return;
    for (unsigned row = 0; row < results.count; ++row) {
      const auto [kind, number] = results.registers[row];
      const uint32_t* __restrict from = &round_.results[row][first];
      if (kind == StragglerLoop::Result::kVector) {
        uint32_t* __restrict to = &wave_.vgprs()[number * loop_.wave_size + first];
        for (unsigned i = 0; i < 32; ++i) to[i] ^= (to[i] ^ from[i]) & -(lanes >> i & 1);
      } else if (kind == StragglerLoop::Result::kMaskBit) {
        uint32_t bits = 0;
        for (unsigned i = 0; i < 32; ++i) bits |= (from[i] & 1) << i;
        uint32_t& mask = wave_.sgprs[number + first / 32];
        mask = (mask & ~lanes) | (bits & lanes);
      }
    }
  }

  // The scalar registers end as the lane that went furthest left them.
  void Commit() {
    for (unsigned first = 0; first < loop_.wave_size; first += 32) {
      const auto finished = static_cast<uint32_t>(round_.finished >> first);
      uint32_t& exec = wave_.sgprs[kExecRegister + first / 32];
      exec &= ~finished;
      CopyLaneResults(loop_.if_finished, first, finished);
      CopyLaneResults(loop_.if_unfinished, first, exec);
    }
    const uint32_t half_trips = round_.furthest / kMaxLanes;
    const auto& [count, registers] = half_trips % 2 == 0 ? loop_.if_finished : loop_.if_unfinished;
    for (unsigned row = 0; row < count; ++row) {
      if (registers[row].kind != StragglerLoop::Result::kScalar) continue;
      wave_.sgprs[registers[row].number] = round_.results[row][round_.furthest % kMaxLanes];
    }
    uint32_t instructions = half_trips / 2 * loop_.instructions[0];
#pragma clang loop vectorize(disable) unroll(disable)
    for (unsigned part = 1; part < loop_.parts; ++part) {
      instructions += std::popcount(round_.ran[part]) * loop_.instructions[part];
    }
    wave_.fuel -= instructions;
    if (half_trips == 2) wave_.straggler_pause = kPauseAfterOneTrip;
  }

  Wave& wave_;
  const StragglerLoop& loop_;
  Round round_;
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
  stragglers.FetchRows();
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
