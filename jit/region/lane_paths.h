#pragma once

#include <optional>
#include <vector>

#include "jit/region/lane_state.h"
#include "jit/region/loop_chain.h"

namespace wavejit::jit {

// The ways that one lane can take through a trip. Each ends in a block that has no branch yet.
struct LanePaths {
  std::vector<LaneState::Path> staying;
  std::vector<LaneState::Path> leaving;
  // For each of the lane's translations, its place among the accesses of a wave's trip.
  std::vector<uint32_t> places;
};

// Lowers a trip as a tree that forks wherever the lane's bit of EXEC may change, so that the bit is
// always known. `on_entering` emits code where the lane keeps the wave from skipping a link.
// Nothing if the tree is too large, or an idle lane might wake.
std::optional<LanePaths> LowerPaths(Builder& builder, LaneState& state, const LaneFunction& lane,
                                    const LoopChain& chain,
                                    llvm::function_ref<void(unsigned link)> on_entering);

}  // namespace wavejit::jit
