#pragma once

#include "lib/machine/lane_moves.h"

namespace wavejit {

// Services::read_ahead.
template <unsigned kLanes>
bool Refill(ReadAhead* ahead, uint64_t lanes, Site* site) {
  using lane_moves::Eight;
  // Rows that lie this close together are taken as one stream, which the next wave continues.
  constexpr uint32_t kMaxStreamSpread = 32 << 10;
  constexpr uint32_t kFetchLead = 4 << 10;

  if (lanes == 0 || !lane_moves::AllEqual<kLanes>(ahead->high, lanes)) return false;
  const unsigned first = std::countr_zero(lanes);
  const Eight stand_in = Eight{} + ahead->low[first];
  alignas(32) uint32_t lows[kLanes];
  Eight least = stand_in;
  Eight most = stand_in;
  for (unsigned i = 0; i < kLanes; i += 8) {
    const Eight low =
        lane_moves::Blend(lanes >> i, lane_moves::Read<Eight>(&ahead->low[i]), stand_in);
    lane_moves::Write(&lows[i], low);
    least = least < low ? least : low;
    most = most > low ? most : low;
  }
  const uint32_t lowest = ~lane_moves::Highest(~least);
  const uint32_t highest = lane_moves::Highest(most);
  const uint64_t start = (uint64_t{ahead->high[first]} << 32 | lowest) + ahead->offset;
  const uint64_t spread = uint64_t{highest} - lowest + ReadAhead::kBytes;
  // Native code follows only the low words, so none may wrap within the copy.
  if (highest > UINT32_MAX - ReadAhead::kBytes || site->backed_size == 0 ||
      !site->Holds(start, spread)) {
    return false;
  }
  const uint8_t* host = site->HostOf(start);
  for (uint32_t& low : lows) low -= lowest;
  lane_moves::LoadLines<kLanes>(ahead->data.data(), lanes, host, lows);
  ahead->lanes = lanes;

  ahead->fetch_mask = 0;
  if (spread > kMaxStreamSpread) {
    for (const uint32_t low : lows) __builtin_prefetch(host + low + 2 * ReadAhead::kBytes, 0, 2);
    return true;
  }
  const uintptr_t end = reinterpret_cast<uintptr_t>(host) + spread;
  if (site->fetched - end > 2 * kMaxStreamSpread) site->fetched = end;
  if (site->fetched - end < spread + kFetchLead) ahead->fetch_mask = UINT64_MAX;
  return true;
}

}  // namespace wavejit
