#include "runtime/check/tap.h"

#include <utility>

#include "lib/machine/lane_moves.h"
#include "runtime/check/step.h"

namespace wavejit::check {
namespace {

// What the wave holds in place of the decoys.
struct Hidden {
  Site* RealSite(const Site* decoy) const { return &port->sites[decoy - decoy_port->sites.data()]; }
  void Reveal(Wave& wave) const {
    wave.services = services;
    wave.port = port;
    wave.lds_bytes = lds_bytes;
    wave.scratch_bytes = scratch_bytes;
  }
  void Hide(Wave& wave) const;

  Tap* tap;
  const Services* services;
  MemoryPort* port;
  MemoryPort* decoy_port;
  uint32_t lds_bytes;
  uint32_t scratch_bytes;
};

thread_local const Hidden* current = nullptr;

template <size_t kAccess, size_t kSpace, size_t kSize>
bool Move(Wave* wave, Transfer* transfer, uint64_t lanes, uint64_t offset, Site* site) {
  const Hidden& hidden = *current;
  hidden.Reveal(*wave);
  const bool fine = hidden.tap->Move(
      *wave,
      {static_cast<Space>(kSpace), static_cast<Access>(kAccess), kAccessSizes[kSize], transfer,
       lanes, offset, wave->services->move[kAccess][kSpace][kSize], hidden.RealSite(site)});
  hidden.Hide(*wave);
  // Native code prefetches before it asks, which is slow at an address that the host lacks.
  if constexpr (static_cast<Space>(kSpace) <= Space::kFlat) {
    site->address = hidden.RealSite(site)->address;
    site->host = hidden.RealSite(site)->host;
  }
  return fine;
}

const uint8_t* FindScalar(Wave* wave, uint64_t address, uint64_t bytes, Site* site) {
  const Hidden& hidden = *current;
  hidden.Reveal(*wave);
  const uint8_t* found = hidden.tap->FindScalar(*wave, address, bytes, hidden.RealSite(site));
  hidden.Hide(*wave);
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

void Hidden::Hide(Wave& wave) const {
  wave.services = &kTapped;
  wave.port = decoy_port;
  wave.lds_bytes = wave.scratch_bytes = 0;
}

const AddressSpace& NoMemory() {
  static const AddressSpace& none = *new AddressSpace;
  return none;
}

}  // namespace

uint64_t LaneMove::FlatLanesIn(Space wanted) const {
  uint64_t found = 0;
  ForEachLane(lanes, [&](unsigned lane) {
    const uint64_t high = transfer->high[lane];
    const Space reached = high == kLdsAperture >> 32 ? Space::kLds
                          : high == kScratchAperture >> 32 || IsLaneScratch(high << 32)
                              ? Space::kScratch
                              : Space::kGlobal;
    if (reached == wanted) found |= uint64_t{1} << lane;
  });
  return found;
}

uint64_t LaneMove::LanesBelow(uint32_t end) const {
  uint64_t below = 0;
  for (unsigned i = 0; end >= bytes && i < kMaxLanes && lanes >> i != 0; i += 8) {
    const auto starts =
        lane_moves::Read<lane_moves::Eight>(&transfer->low[i]) + static_cast<uint32_t>(offset);
    below |= uint64_t{lane_moves::LanesWhere(starts <= end - bytes)} << i;
  }
  return below;
}

Tap::Tap() : decoy_(NoMemory()) {}

Stop Tap::Run(Wave& wave, const Slot* slot) {
  const Hidden hidden = {this,    wave.services,  wave.port,
                         &decoy_, wave.lds_bytes, wave.scratch_bytes};
  current = &hidden;
  hidden.Hide(wave);
  const Stop stop = RunSlots(wave, slot, *hidden.port);
  hidden.Reveal(wave);
  return stop;
}

}  // namespace wavejit::check
