#pragma once

#include <vector>

#include "jit/region/graph.h"

namespace wavejit::jit {

// What an instruction does to one lane's bit of a mask register, as truth tables. Their variables
// are that lane's bits of the masks that it reads or writes, and of values that are not followed.
struct MaskLogic {
  uint16_t number;  // Of the mask's first register.
  uint64_t before;
  uint64_t after;
};

// One for each mask that the instruction combines bit by bit, or writes. Nothing if they are too
// many. It leaves nothing in `scratch`.
std::vector<MaskLogic> FindMaskLogic(llvm::Module& scratch, const Geometry& geometry,
                                     const RegionGraph::Instruction& instruction);

}  // namespace wavejit::jit
