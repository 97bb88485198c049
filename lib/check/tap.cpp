#include "lib/check/tap.h"

#include <utility>

#include "lib/check/step.h"

namespace wavejit::check {
namespace {

// What the wave does not hold at the moment: the decoys, or the real things.
struct Hidden {
  void Swap(Wave& wave) {
    std::swap(wave.services, services);
    std::swap(wave.port, port);
    std::swap(wave.lds_bytes, lds_bytes);
  }
  Site* RealSite(const Wave& wave, const Site* decoy) const {
    return &wave.port->sites[decoy - port->sites.data()];
  }

  Tap* tap;
  const Services* services;
  MemoryPort* port;
  uint32_t lds_bytes;
};

thread_local Hidden* current = nullptr;

template <size_t kAccess, size_t kSpace, size_t kSize>
bool Move(Wave* wave, Transfer* transfer, uint64_t lanes, uint64_t offset, Site* site) {
  Hidden& hidden = *current;
  hidden.Swap(*wave);
  const bool fine = hidden.tap->Move(
      *wave,
      {static_cast<Space>(kSpace), static_cast<Access>(kAccess), kAccessSizes[kSize], transfer,
       lanes, offset, wave->services->move[kAccess][kSpace][kSize], hidden.RealSite(*wave, site)});
  hidden.Swap(*wave);
  return fine;
}

const uint8_t* FindScalar(Wave* wave, uint64_t address, uint64_t bytes, Site* site) {
  Hidden& hidden = *current;
  hidden.Swap(*wave);
  const uint8_t* found =
      hidden.tap->FindScalar(*wave, address, bytes, hidden.RealSite(*wave, site));
  hidden.Swap(*wave);
  return found;
}

uint64_t Clock() { return current->tap->Clock(*current->services); }

template <size_t... kIndices>
constexpr Services MakeServices(std::index_sequence<kIndices...> /*unused*/) {
  constexpr size_t kSizes = kAccessSizes.size();
  Services services = {.move = {}, .find_scalar = FindScalar, .clock = Clock};
  ((services.move[kIndices / kSizes / 4][kIndices / kSizes % 4][kIndices % kSizes] =
        Move<kIndices / kSizes / 4, kIndices / kSizes % 4, kIndices % kSizes>),
   ...);
  return services;
}

constexpr Services kTapped = MakeServices(std::make_index_sequence<kAccessSizes.size() * 4 * 3>());

}  // namespace

uint64_t LaneMove::LanesIn(Space wanted) const {
  if (space != Space::kFlat) return space == wanted ? lanes : 0;
  uint64_t found = 0;
  ForEachLane(lanes, [&](unsigned lane) {
    const uint64_t high = transfer->high[lane];
    const Space reached = high == kLdsAperture >> 32       ? Space::kLds
                          : high == kScratchAperture >> 32 ? Space::kScratch
                                                           : Space::kGlobal;
    if (reached == wanted) found |= uint64_t{1} << lane;
  });
  return found;
}

Stop Tap::Run(Wave& wave, const jit::Slot* slot) {
  // Patterns only read a port, so all threads can share the empty one.
  static MemoryPort& decoy = *new MemoryPort(*new AddressSpace);
  Hidden hidden = {this, &kTapped, &decoy, 0};
  current = &hidden;
  hidden.Swap(wave);
  const Stop stop = jit::RunSlots(wave, slot);
  hidden.Swap(wave);
  current = nullptr;
  return stop;
}

}  // namespace wavejit::check
