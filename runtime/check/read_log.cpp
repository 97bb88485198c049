#include "runtime/check/read_log.h"

#include <algorithm>

#include "lib/machine/lane_moves.h"

namespace wavejit::check {
namespace {

using lane_moves::Eight;
using lane_moves::Read;

constexpr size_t kMaxBytes = size_t{128} << 20;

}  // namespace

ReadLog::Track& ReadLog::TrackOf(Instruction& load) {
  if (load.number >= by_instruction_.size()) by_instruction_.resize(load.number + 1);
  Track*& track = by_instruction_[load.number];
  if (track == nullptr) unflushed_.push_back(track = &tracks_.emplace_back(&load));
  return *track;
}

uint32_t ReadLog::Fit(Track& track, const Touch& touch) {
  const Transfer::Row& low = touch.transfer->low;
  const unsigned first = std::countr_zero(touch.lanes);
  if (const Shape* shape = track.shape;
      shape != nullptr && (touch.lanes & ~shape->lanes) == 0 && shape->bytes == touch.bytes) {
    const uint32_t lowest = low[first] - shape->offsets[first];
    uint64_t differ = 0;
    for (unsigned i = 0; i < wave_size_; i += 8) {
      const Eight offsets = Read<Eight>(&low[i]) - lowest;
      differ |= uint64_t{lane_moves::LanesWhere(offsets != Read<Eight>(shape->offsets + i))} << i;
    }
    if ((differ & touch.lanes) == 0 && lowest <= ~shape->highest) return lowest;
  }
  const auto [lowest, highest] = lane_moves::Extremes(low, touch.lanes, 0);
  auto* offsets = arena_.Allocate<uint32_t>(wave_size_);
  for (unsigned i = 0; i < wave_size_; i += 8)
    lane_moves::Write(offsets + i, Read<Eight>(&low[i]) - lowest);
  track.shape =
      new (arena_.Allocate<Shape>()) Shape{touch.lanes, touch.bytes, highest - lowest, offsets};
  return lowest;
}

bool ReadLog::Grow(Track& track, Interval pages) {
  track.pages = track.pages.With(pages);
  if (arena_.bytes() <= kMaxBytes && !shadow_.HasAny(track.pages)) return true;
  Flush(track.pages);
  return false;
}

bool ReadLog::Add(Instruction& load, uint32_t segment, const Touch& touch) {
  Track& track = TrackOf(load);
  const Transfer::Row& high = touch.transfer->high;
  if (track.is_flushed || !(wave_size_ == 32 ? lane_moves::AllEqual<32>(high, touch.lanes)
                                             : lane_moves::AllEqual<64>(high, touch.lanes))) {
    return false;
  }
  const uint64_t address =
      (uint64_t{high[std::countr_zero(touch.lanes)]} << 32) + Fit(track, touch) + touch.offset;
  const Interval pages = {address / kPageBytes,
                          (address + track.shape->highest + touch.bytes - 1) / kPageBytes};
  if ((!track.pages.Holds(pages) || arena_.bytes() > kMaxBytes) && !Grow(track, pages))
    return false;
  if (Reads* last = track.latest; last != nullptr && last->segment == segment &&
                                  last->shape == track.shape && last->lanes == touch.lanes &&
                                  last->count != UINT32_MAX) {
    if (last->count == 1) last->stride = static_cast<int32_t>(address - last->address);
    if (last->address + int64_t{last->stride} * last->count == address) {
      ++last->count;
      return true;
    }
  }
  track.latest = new (arena_.Allocate<Reads>())
      Reads{track.latest, track.shape, touch.lanes, address, segment};
  return true;
}

void ReadLog::Flush(Interval pages) {
  // Each track's pages enter the shadow, so those that overlap them go too.
  std::vector<Track*> flushed;
  for (size_t before = SIZE_MAX; std::exchange(before, flushed.size()) != flushed.size();) {
    std::erase_if(unflushed_, [&](Track* track) {
      if (!track->pages.Meets(pages)) return false;
      pages = pages.With(track->pages);
      flushed.push_back(track);
      return track->is_flushed = true;
    });
  }
  if (flushed.empty()) return;
  std::vector<std::pair<Instruction*, const Reads*>> all;
  for (const Track* track : flushed) {
    for (const Reads* reads = track->latest; reads != nullptr; reads = reads->earlier)
      all.emplace_back(track->load, reads);
  }
  std::ranges::sort(all, {}, [](const auto& each) { return each.second->segment; });
  Transfer rows = {};
  for (const auto& [load, reads] : all) {
    std::copy_n(reads->shape->offsets, wave_size_, rows.low.begin());
    for (uint32_t i = 0; i < reads->count; ++i) {
      replay_(*load, reads->segment,
              {false, Access::kLoad, reads->shape->bytes, reads->lanes, &rows,
               reads->address + int64_t{reads->stride} * i});
    }
  }
}

}  // namespace wavejit::check
