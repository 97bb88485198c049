#pragma once

#include <array>
#include <cstdint>

#include "lib/machine/wave.h"

namespace wavejit {

// The ids of a workgroup's work-items, in the order of its waves' lanes and padded with zeros.
struct alignas(64) WorkItemIds {
  // kPacked is as v0 has them: x, y and z in fields of kFieldBits.
  enum Row : uint8_t { kPacked, kX, kY, kZ };
  static constexpr unsigned kRows = 4;
  static constexpr unsigned kFieldBits = 10;
  static constexpr unsigned kMaxItems = 1 << kFieldBits;
  static constexpr unsigned kMaxChunks = 8;
  static constexpr unsigned kMaxPieces = 8;

  struct Layout {
    std::array<uint32_t, 3> lengths;
    unsigned dimensions;  // Ids past these are 0.
    unsigned wave_size;
    unsigned chunk_lanes;  // In a host vector.

    unsigned items() const { return lengths[0] * lengths[1] * lengths[2]; }
    // The most in any chunk. A piece is the lanes of a chunk that differ only in x.
    unsigned CountPieces() const;
  };
  // The pieces that have the same place in each of a wave's chunks.
  struct Pieces {
    using Ids = std::array<int32_t, kRows>;

    uint64_t lanes;
    // What the chunk's first lane would have if the piece began there. Zeros for no piece.
    std::array<Ids, kMaxChunks> origins;
  };
  struct InWave {
    uint64_t lanes;
    std::array<Pieces, kMaxPieces> pieces;
  };

  void Fill(const Layout& layout);

  std::array<std::array<uint32_t, kMaxItems + kMaxLanes>, kRows> rows;
  std::array<uint32_t, kRows> highest;
  uint32_t most_pieces;  // Those past kMaxPieces are not listed.
  std::array<InWave, kMaxItems / 32> waves;
};

}  // namespace wavejit
