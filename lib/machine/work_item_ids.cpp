#include "lib/machine/work_item_ids.h"

#include <algorithm>

namespace wavejit {

unsigned WorkItemIds::Layout::CountPieces() const {
  unsigned most = 0;
  for (unsigned first = 0; first < items(); first += chunk_lanes) {
    const unsigned last = std::min(first + chunk_lanes, items()) - 1;
    most = std::max(most, last / lengths[0] - first / lengths[0] + 1);
  }
  return most;
}

void WorkItemIds::Fill(const Layout& layout) {
  const auto [width, height, depth] = layout.lengths;
  const unsigned items = layout.items();
  auto& [packed, xs, ys, zs] = rows;
  for (unsigned i = 0; i < items; ++i) {
    xs[i] = i % width;
    ys[i] = layout.dimensions > 1 ? i / width % height : 0;
    zs[i] = layout.dimensions > 2 ? i / width / height : 0;
    packed[i] = xs[i] | ys[i] << kFieldBits | zs[i] << 2 * kFieldBits;
  }
  std::fill_n(&packed[items], kMaxLanes, 0);
  for (unsigned row = 0; row < kRows; ++row) highest[row] = rows[row][items - 1];

  most_pieces = layout.CountPieces();
  std::fill_n(waves.begin(), (items - 1) / layout.wave_size + 1, InWave{});
  for (unsigned i = 0, length = 0; i < items; i += length) {
    InWave& wave = waves[i / layout.wave_size];
    const unsigned lane = i % layout.wave_size;
    const unsigned in_chunk = i % layout.chunk_lanes;
    const unsigned place = i / width - (i - in_chunk) / width;
    length = std::min(width - xs[i], layout.chunk_lanes - in_chunk);
    const uint64_t lanes = ((uint64_t{1} << length) - 1) << lane;
    wave.lanes |= lanes;
    if (place >= kMaxPieces) continue;
    wave.pieces[place].lanes |= lanes;
    for (unsigned row = 0; row < kRows; ++row) {
      wave.pieces[place].origins[lane / layout.chunk_lanes][row] =
          static_cast<int32_t>(rows[row][i] - (row <= kX ? in_chunk : 0));
    }
  }
}

}  // namespace wavejit
