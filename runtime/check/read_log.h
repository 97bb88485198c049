#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "runtime/check/shadow.h"
#include "runtime/check/step.h"

namespace wavejit::check {

// Holds back reads of global memory for as long as the shadow has no page near them. Most of what a
// kernel reads it never writes, and a log of that is far smaller and quicker than its cells.
class ReadLog {
 public:
  using Replay = std::function<void(Instruction& load, uint32_t segment, const Touch& touch)>;

  ReadLog(const Shadow& shadow, unsigned wave_size, Replay replay)
      : shadow_(shadow), wave_size_(wave_size), replay_(std::move(replay)) {}

  // False if the shadow must take this read.
  bool Add(Instruction& load, uint32_t segment, const Touch& touch);
  // Replays, in order, what must reach the shadow before any other access to these pages.
  void Flush(Interval pages);

 private:
  // How an access's lanes lie, from its lowest address. It serves any subset of them too.
  struct Shape {
    uint64_t lanes;
    uint32_t bytes;
    uint32_t highest;
    const uint32_t* offsets;
  };
  // Reads of one shape at even steps, as a loop makes them.
  struct Reads {
    const Reads* earlier;
    const Shape* shape;
    uint64_t lanes;
    uint64_t address;
    uint32_t segment;
    int32_t stride = 0;
    uint32_t count = 1;
  };
  // What one instruction has read.
  struct Track {
    Instruction* load;
    bool is_flushed = false;  // For good, since it would likely meet the shadow again.
    Interval pages;
    Reads* latest = nullptr;
    const Shape* shape = nullptr;
  };

  Track& TrackOf(Instruction& load);
  // Makes the track's shape that of the touch, and gives the low word of its lowest address.
  uint32_t Fit(Track& track, const Touch& touch);
  bool Grow(Track& track, Interval pages);

  const Shadow& shadow_;
  const unsigned wave_size_;
  const Replay replay_;
  std::deque<Track> tracks_;
  std::vector<Track*> by_instruction_;
  std::vector<Track*> unflushed_;
  Arena arena_;
};

}  // namespace wavejit::check
