#pragma once

#include <optional>

#include "jit/region/lane_state.h"

namespace wavejit::jit {

// Replaces each of a straggler's translations with a check of its bounds and, if the loop stores,
// an entry in the round's log. Gives StragglerLoop::logged_accesses, or nothing if an access is too
// wide for the log. `places` is as in LanePaths.
std::optional<uint32_t> LowerAccesses(Builder& builder, LaneState& state, const LaneFunction& lane,
                                      llvm::ArrayRef<uint32_t> places, llvm::Value* trip);

}  // namespace wavejit::jit
