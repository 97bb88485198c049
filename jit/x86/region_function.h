#pragma once

#include "jit/x86/builder.h"
#include "jit/x86/homes.h"

namespace wavejit::jit::x86 {

// A region after its passes, with all that its pieces must agree on.
struct RegionLayout {
  explicit RegionLayout(ir::Function placed);

  ir::Function function;
  Homes homes;
  // By Wave::entry. The first block is also entry 0, for a wave whose registers are in memory.
  std::vector<const ir::Block*> entries;
  llvm::DenseMap<const ir::Block*, uint32_t> entry_numbers;
  bool has_barriers = false;
  bool polls = false;
  bool sets_mode = false;
  bool reads_ended_waves = false;
  bool reaches_lds = false;
  bool reaches_scratch = false;
};

// Adds the function for one piece to the module. A kernel's waves start in `mode`.
void EmitPiece(llvm::Module& module, const std::string& name, const Geometry& geometry,
               const RegionLayout& layout, unsigned piece, uint32_t mode);

}  // namespace wavejit::jit::x86
