#pragma once

#include <map>

#include "jit/front/effects.h"
#include "jit/ir/function.h"

namespace wavejit::jit {

// The value of a mask register round one instruction. It is the same node if it is only read.
struct MaskChange {
  const ir::Node* before;
  const ir::Node* after;
};

// Takes the masks by their first registers, and gives Effects::masks.
std::vector<MaskLogic> FindMaskLogic(const std::map<unsigned, MaskChange>& masks);

}  // namespace wavejit::jit
