#include "lib/machine/services.h"

#include <algorithm>
#include <chrono>
#include <utility>

#include "lib/machine/lane_moves.h"

namespace wavejit {
namespace {

using lane_moves::AllEqual;
using lane_moves::Blend;
using lane_moves::Eight;
using lane_moves::IsZero;
using lane_moves::Read;
using lane_moves::Write;

constexpr uint64_t kScratchLead = 64;

// One access of one wave. Each space first tries all lanes at once, then goes lane by lane, which
// also finds the first lane at fault.
template <unsigned kLanes, Access kAccess, unsigned kBytes>
class Mover {
 public:
  template <Space kSpace>
  static bool Move(Wave* wave, Transfer* transfer, uint64_t lanes, uint64_t offset, Site* site) {
    if (lanes == 0) return true;
    const unsigned first = std::countr_zero(lanes);
    bool done = false;
    if constexpr (kSpace == Space::kLds) {
      done = InLds(*wave, *transfer, lanes, offset);
    } else if constexpr (kSpace == Space::kScratch) {
      done = InScratch(*wave, *transfer, lanes, offset);
    } else if (AllEqual<kLanes>(transfer->high, lanes)) {
      const uint64_t base = (uint64_t{transfer->high[first]} << 32) + offset;
      const Space space = kSpace == Space::kFlat ? SpaceOf(base - offset) : Space::kGlobal;
      done = space == Space::kGlobal ? InGlobal(*wave, *transfer, lanes, base, *site)
             : space == Space::kLds  ? InLds(*wave, *transfer, lanes, offset)
                                     : InScratch(*wave, *transfer, lanes, offset);
    }
    if constexpr (kAccess == Access::kLoad && kSpace == Space::kGlobal) {
      done = done || AcrossBuffers(*wave, *transfer, lanes, offset, *site);
    }
    return done || LaneByLane(*wave, *transfer, lanes, offset, *site, kSpace);
  }

 private:
  static constexpr uint64_t kAllLanes = UINT64_MAX >> (64 - kLanes);
  static constexpr unsigned kDwords = (kBytes + 3) / 4;

  static Space SpaceOf(uint64_t flat) {
    if (flat >> 32 == kLdsAperture >> 32) return Space::kLds;
    return flat >> 32 == kScratchAperture >> 32 ? Space::kScratch : Space::kGlobal;
  }

  [[gnu::always_inline]] static void MoveEights(Transfer& transfer, uint64_t lanes, uint8_t* host,
                                                const uint32_t* offsets) {
    if (kAccess == Access::kStore && lanes != kAllLanes) {
      // One loop, since the host seldom predicts where a loop over lanes ends.
      for (; lanes != 0; lanes &= lanes - 1) {
        const unsigned lane = std::countr_zero(lanes);
        lane_moves::StoreLane<kBytes>(transfer, lane, host + offsets[lane]);
      }
      return;
    }
    for (unsigned i = 0; i < kLanes; i += 8) {
      if ((lanes >> i & 0xff) == 0) continue;
      if constexpr (kAccess == Access::kLoad) {
        lane_moves::LoadEight<kBytes>(transfer, i, host, &offsets[i]);
      } else if constexpr (kAccess == Access::kStore) {
        lane_moves::StoreEight<kBytes>(transfer, i, host, &offsets[i]);
      } else {
        for (unsigned j = i; j < i + 8; ++j) transfer.pointers[j] = host + offsets[j];
      }
    }
  }

  // Succeeds if every lane's `low + shift` is at most `last`, as an offset from `host`.
  template <bool kIsGlobal>
  [[gnu::always_inline]] static bool Within(Transfer& transfer, uint64_t lanes, uint32_t shift,
                                            uint32_t last, uint8_t* host) {
    alignas(32) uint32_t offsets[kLanes];
    Eight highest = {};
    Eight address_bits = {};
    const Eight stand_in = Eight{} + transfer.low[std::countr_zero(lanes)];
    for (unsigned i = 0; i < kLanes; i += 8) {
      Eight low = Read<Eight>(&transfer.low[i]);
      if (lanes != kAllLanes) low = Blend(lanes >> i, low, stand_in);
      low += shift;
      Write(&offsets[i], low);
      highest = highest > low ? highest : low;
      address_bits |= low + static_cast<uint32_t>(reinterpret_cast<uintptr_t>(host));
    }
    if (!IsZero(Eight(highest > last))) return false;
    if (kAccess == Access::kAtomic && !IsZero(address_bits & (kBytes - 1))) return false;
    // Reloading an offset is quicker than extracting it from its vector.
    asm("" : "+m"(offsets));
    if constexpr (kAccess == Access::kLoad && kBytes == 16) {
      // A tile's rows are too many for the host's prefetcher, and the next tile continues them.
      for (unsigned i = 0; kIsGlobal && i < kLanes; i += 4) {
        __builtin_prefetch(host + offsets[i] + 64, 0, 2);
      }
      if (__builtin_cpu_supports("avx512f")) {
        lane_moves::LoadQuads<kLanes>(transfer, host, offsets);
        return true;
      }
    }
    MoveEights(transfer, lanes, host, offsets);
    return true;
  }

  static bool InLds(Wave& wave, Transfer& transfer, uint64_t lanes, uint32_t offset) {
    return wave.lds_bytes >= kBytes &&
           Within<false>(transfer, lanes, offset, wave.lds_bytes - kBytes, wave.lds);
  }

  // Every lane's address is `base` plus its low word.
  static bool InGlobal(Wave& wave, Transfer& transfer, uint64_t lanes, uint64_t base, Site& site) {
    const uint32_t low = transfer.low[std::countr_zero(lanes)];
    const uint64_t address = base + low;
    if (!Reach(wave, site, address, kBytes)) return false;
    const uint64_t into = address - site.address;
    const auto back = static_cast<uint32_t>(std::min<uint64_t>(into, low));
    const auto ahead = static_cast<uint32_t>(std::min<uint64_t>(site.size - kBytes - into, ~low));
    return Within<true>(transfer, lanes, back - low, back + ahead, site.HostOf(address - back));
  }

  // A compiler turns a choice between two loads into one load, from either buffer. Which lane takes
  // which is as hard to predict as the data, so no branch depends on it.
  [[gnu::noinline]] static bool AcrossBuffers(Wave& wave, Transfer& transfer, uint64_t lanes,
                                              uint64_t offset, Site& site) {
    std::array<uint64_t, kLanes> addresses;
    std::array<uintptr_t, kLanes> hosts = {};
    for (unsigned i = 0; i < kLanes; ++i) {
      addresses[i] = (uint64_t{transfer.high[i]} << 32 | transfer.low[i]) + offset;
    }
    for (uint64_t left = lanes; left != 0;) {
      if (!Reach(wave, site, addresses[std::countr_zero(left)], kBytes)) return false;
      const uint64_t first = site.address;
      const uint64_t last = site.size - kBytes;
      const auto host = reinterpret_cast<uintptr_t>(site.host);
      uint64_t inside = 0;
      for (uint64_t i = 0; i < kLanes; ++i) {
        const uint64_t into = addresses[i] - first;
        hosts[i] = into <= last ? host + into : hosts[i];
        inside |= into <= last ? uint64_t{1} << i : 0;
      }
      left &= ~inside;
    }
    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = std::countr_zero(lanes);
      lane_moves::LoadLane<kBytes>(transfer, lane, std::bit_cast<const uint8_t*>(hosts[lane]));
    }
    return true;
  }

  static bool Reach(Wave& wave, Site& site, uint64_t address, unsigned bytes) {
    return site.Holds(address, bytes) ||
           (wave.port->Aim(site, address, kAccess) && site.Holds(address, bytes));
  }

  static bool ReachScratch(Wave& wave, uint32_t offset) {
    const uint64_t end = uint64_t{offset} + kBytes;
    if (end > wave.scratch_bytes) return false;
    if (end > 4 * uint64_t{wave.zeroed_scratch_dwords}) {
      // It runs ahead, so that native code can make the accesses that follow.
      const auto dwords = static_cast<uint32_t>(
          (std::min<uint64_t>(2 * end + kScratchLead, wave.scratch_bytes) + 3) / 4);
      std::fill(wave.scratch + size_t{wave.zeroed_scratch_dwords} * kLanes,
                wave.scratch + size_t{dwords} * kLanes, 0);
      wave.zeroed_scratch_dwords = dwords;
    }
    return true;
  }

  static uint8_t* ScratchByte(Wave& wave, unsigned lane, uint32_t offset) {
    return reinterpret_cast<uint8_t*>(&wave.scratch[size_t{offset / 4} * kLanes + lane]) +
           offset % 4;
  }

  // For an array that each lane indexes in its own way, in pieces that lie within a dword.
  static bool AcrossScratch(Wave& wave, Transfer& transfer, uint64_t lanes, uint32_t offset) {
    if constexpr (kAccess == Access::kAtomic || kBytes > 4) {
      return false;
    } else {
      alignas(32) uint32_t places[kLanes];
      Eight highest = {};
      Eight address_bits = {};
      for (unsigned i = 0; i < kLanes; i += 8) {
        const Eight at = Blend(lanes >> i, Read<Eight>(&transfer.low[i]) + offset, Eight{});
        highest = highest > at ? highest : at;
        address_bits |= at;
        Write(&places[i], ((at / 4 * kLanes + i + lane_moves::kLaneNumbers) * 4) + at % 4);
      }
      if (!IsZero(address_bits & (kBytes - 1)) || !ReachScratch(wave, lane_moves::Highest(highest)))
        return false;
      auto* host = reinterpret_cast<uint8_t*>(wave.scratch);
      MoveEights(transfer, lanes, host, places);
      return true;
    }
  }

  static bool InScratch(Wave& wave, Transfer& transfer, uint64_t lanes, uint32_t offset) {
    if (kBytes < 4 || !AllEqual<kLanes>(transfer.low, lanes))
      return AcrossScratch(wave, transfer, lanes, offset);
    offset += transfer.low[std::countr_zero(lanes)];
    if (kAccess == Access::kAtomic || offset % 4 != 0 || !ReachScratch(wave, offset)) return false;
    for (unsigned dword = 0; dword < kDwords; ++dword) {
      for (unsigned i = 0; i < kLanes; i += 8) {
        uint8_t* row = ScratchByte(wave, i, offset + 4 * dword);
        uint32_t* data = &transfer.data[dword][i];
        if constexpr (kAccess == Access::kLoad) {
          Write(data, Read<Eight>(row));
        } else {
          Write(row, Blend(lanes >> i, Read<Eight>(data), Read<Eight>(row)));
        }
      }
    }
    return true;
  }

  // Moves one lane's bytes, which `find` locates in pieces of kPiece.
  template <unsigned kPiece, typename Find>
  static bool InPieces(Transfer& transfer, unsigned lane, Find find) {
    uint8_t bytes[kBytes];
    if constexpr (kAccess == Access::kStore) lane_moves::StoreLane<kBytes>(transfer, lane, bytes);
    for (unsigned i = 0; i < kBytes; i += kPiece) {
      if (find(i) == nullptr) return false;
    }
    for (unsigned i = 0; i < kBytes; i += kPiece) {
      if constexpr (kAccess == Access::kLoad) {
        std::memcpy(bytes + i, find(i), kPiece);
      } else {
        std::memcpy(find(i), bytes + i, kPiece);
      }
    }
    if constexpr (kAccess == Access::kLoad) lane_moves::LoadLane<kBytes>(transfer, lane, bytes);
    return true;
  }

  // For an access that passes the end of LDS. Hardware reads zeros there and drops what is written.
  static void PastLds(Wave& wave, Transfer& transfer, unsigned lane, uint64_t address) {
    const unsigned inside = wave.lds_allocation - std::min<uint64_t>(address, wave.lds_allocation);
    uint8_t bytes[kBytes] = {};
    if constexpr (kAccess == Access::kLoad) {
      if (inside >= 4 && !wave.reads_lds_whole) std::memcpy(bytes, wave.lds + address, inside & ~3);
      lane_moves::LoadLane<kBytes>(transfer, lane, bytes);
    } else if constexpr (kAccess == Access::kStore) {
      lane_moves::StoreLane<kBytes>(transfer, lane, bytes);
      if (inside != 0) std::memcpy(wave.lds + address, bytes, inside);
    } else {
      transfer.pointers[lane] = reinterpret_cast<uint8_t*>(&(wave.port->sinks[lane] = 0));
    }
  }

  static bool MoveLane(Wave& wave, Transfer& transfer, unsigned lane, Space space, uint64_t address,
                       unsigned owner, Site& site) {
    uint8_t* host = nullptr;
    if (space == Space::kLds) {
      host = wave.lds + address;
    } else if (space == Space::kScratch) {
      if (!ReachScratch(wave, address)) return false;
      const auto find = [&](unsigned i) { return ScratchByte(wave, owner, address + i); };
      if (address % 4 + kBytes > 4) {
        if (kAccess == Access::kAtomic) return false;
        return address % 4 == 0 ? InPieces<std::min(kBytes, 4U)>(transfer, lane, find)
                                : InPieces<1>(transfer, lane, find);
      }
      host = find(0);
    } else if (Reach(wave, site, address, kBytes)) {
      host = site.HostOf(address);
    } else {  // The access may yet span two mappings that touch.
      return kAccess != Access::kAtomic && InPieces<1>(transfer, lane, [&](unsigned i) {
               return Reach(wave, site, address + i, 1) ? site.HostOf(address + i) : nullptr;
             });
    }
    if constexpr (kAccess == Access::kLoad) lane_moves::LoadLane<kBytes>(transfer, lane, host);
    if constexpr (kAccess == Access::kStore) lane_moves::StoreLane<kBytes>(transfer, lane, host);
    if constexpr (kAccess == Access::kAtomic) transfer.pointers[lane] = host;
    return true;
  }

  [[gnu::noinline]] static bool LaneByLane(Wave& wave, Transfer& transfer, uint64_t lanes,
                                           uint64_t offset, Site& site, Space named) {
    Bounds* bounds = wave.port->bounds();
    const auto note_first = [&](const BadAccess& stray) {
      if (bounds != nullptr && bounds->NoteStray(wave, stray)) bounds = nullptr;
    };
    for (; lanes != 0; lanes &= lanes - 1) {
      const unsigned lane = std::countr_zero(lanes);
      uint64_t address = transfer.low[lane];
      if (named <= Space::kFlat) address |= uint64_t{transfer.high[lane]} << 32;
      Space space = named == Space::kFlat ? SpaceOf(address) : named;
      unsigned owner = lane;
      if (named == Space::kFlat && IsLaneScratch(address)) {
        space = Space::kScratch;
        owner = (address - kLaneScratch) >> 32;
      }
      address += offset;
      if (space != Space::kGlobal) address = static_cast<uint32_t>(address);
      if (space == Space::kLds && address + kBytes > wave.lds_bytes) {
        note_first({space, kAccess, address, kBytes, lane});
        if (address + kBytes > wave.lds_allocation) {
          PastLds(wave, transfer, lane, address);
          continue;
        }
      }
      const bool misaligned = kAccess == Access::kAtomic && address % kBytes != 0;
      if (!misaligned && MoveLane(wave, transfer, lane, space, address, owner, site)) continue;
      wave.port->bad_access = {space, kAccess, address, kBytes, lane, misaligned};
      std::optional<Site> stray = wave.port->FindStray(wave.port->bad_access);
      if (!stray) return false;
      note_first(wave.port->bad_access);
      MoveLane(wave, transfer, lane, space, address, owner, *stray);
    }
    return true;
  }
};

const uint8_t* FindScalar(Wave* wave, uint64_t address, uint64_t bytes, Site* site) {
  MemoryPort& port = *wave->port;
  if (const uint8_t* found = port.FindScalar(*site, address, bytes)) return found;
  const std::optional<Site> stray = port.FindStray(port.bad_access);
  if (!stray) return nullptr;
  port.bounds()->NoteStray(*wave, port.bad_access);
  return stray->HostOf(address);
}

thread_local uint64_t clock_reads = 0;

uint64_t Clock() {
  ++clock_reads;
  using Tick = std::chrono::duration<uint64_t, std::ratio<1, 100'000'000>>;
  return std::chrono::duration_cast<Tick>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

template <unsigned kLanes, Access kAccess, size_t kSize>
constexpr void AddMoves(Services& services) {
  constexpr unsigned kBytes = kAccessSizes[kSize];
  if constexpr (kAccess != Access::kAtomic || kBytes == 4 || kBytes == 8) {
    using Moves = Mover<kLanes, kAccess, kBytes>;
    auto& by_space = services.move[static_cast<int>(kAccess)];
    by_space[0][kSize] = Moves::template Move<Space::kGlobal>;
    by_space[1][kSize] = Moves::template Move<Space::kFlat>;
    by_space[2][kSize] = Moves::template Move<Space::kLds>;
    by_space[3][kSize] = Moves::template Move<Space::kScratch>;
  }
}

template <unsigned kLanes, size_t... kSizes>
constexpr Services MakeServices(std::index_sequence<kSizes...> /*unused*/) {
  Services services = {
      .move = {}, .find_scalar = FindScalar, .clock = Clock, .clear_lds = [](Wave* wave) {
        std::memset(wave->lds, 0, wave->lds_allocation);
      }};
  (AddMoves<kLanes, Access::kLoad, kSizes>(services), ...);
  (AddMoves<kLanes, Access::kStore, kSizes>(services), ...);
  (AddMoves<kLanes, Access::kAtomic, kSizes>(services), ...);
  return services;
}

constexpr Services kWave32 = MakeServices<32>(std::make_index_sequence<kAccessSizes.size()>());
constexpr Services kWave64 = MakeServices<64>(std::make_index_sequence<kAccessSizes.size()>());

}  // namespace

uint64_t ClockReads() { return clock_reads; }

const Services& ServicesFor(unsigned wave_size) { return wave_size == 32 ? kWave32 : kWave64; }

}  // namespace wavejit
