#pragma once

#include <algorithm>
#include <array>

#include "lib/machine/wave.h"

namespace wavejit {

// The ids of a workgroup's work-items as v0 has them, in the order of its waves' lanes and padded
// with zeros.
struct alignas(64) WorkItemIds {
  static constexpr unsigned kFieldBits = 10;
  static constexpr unsigned kMaxItems = 1 << kFieldBits;

  struct Layout {
    unsigned items() const { return lengths[0] * lengths[1] * lengths[2]; }

    uint32_t Packed(unsigned item) const {
      const auto [width, height, depth] = lengths;
      const uint32_t y = dimensions > 1 ? item / width % height : 0;
      const uint32_t z = dimensions > 2 ? item / width / height : 0;
      return item % width | y << kFieldBits | z << 2 * kFieldBits;
    }

    std::array<uint32_t, 3> lengths;
    unsigned dimensions;  // Ids past these are 0.
  };

  void Fill(const Layout& layout) {
    for (unsigned i = 0; i < layout.items(); ++i) packed[i] = layout.Packed(i);
    std::fill_n(&packed[layout.items()], kMaxLanes, 0);
  }

  std::array<uint32_t, kMaxItems + kMaxLanes> packed;
};

}  // namespace wavejit
