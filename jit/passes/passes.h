#pragma once

#include <functional>
#include <span>

#include "absl/status/status.h"
#include "jit/ir/function.h"
#include "lib/machine/constant_load.h"

namespace wavejit::jit::ir {

// What the passes know of a function's surroundings, and what they leave for the runtime.
struct PassContext {
  unsigned chunks = 4;     // Host vectors in a wave.
  uint32_t lds_bytes = 0;  // At least.
  std::vector<ConstantLoad> constant_loads;
};

struct Pass {
  std::string_view name;
  void (*run)(Function&, PassContext&);
  bool is_needed = false;  // Otherwise it only makes code faster.
};

// Tier 2's passes, in order.
std::span<const Pass> RegionPasses();

// WAVEJIT_SKIP_PASSES: names, with commas between them.
std::string_view SkippedPasses();

// Runs all the others, and verifies the result.
absl::Status RunRegionPasses(Function& function, PassContext& context,
                             const std::function<void(std::string_view pass)>& after_each = {});

// Loads from the arguments, the packet and the queue become words that the launch reads once.
void ReadArgumentsOnce(Function& function, PassContext& context);
// Removes the phis that choose nothing, and finds which of the others are uniform, and their bits.
void SimplifyPhis(Function& function, PassContext& context);
// Makes one phi of the two that hold the halves of a 64-bit value.
void JoinPairedPhis(Function& function, PassContext& context);
// What is not constant by now is opaque.
void SettleOpaque(Function& function, PassContext& context);
// Drops the merge of a masked write, where no use needs the lanes that it keeps.
void DropMerges(Function& function, PassContext& context);
// A vector whose lanes all change alike becomes its first value and a uniform phi.
void SplitInductions(Function& function, PassContext& context);
// Gives each access whose address has a shape one guard and one fast arm.
void ChooseAccesses(Function& function, PassContext& context);
// Decides a comparison of a shape from its lowest and highest lanes, where they agree.
void DecideComparisons(Function& function, PassContext& context);
// Puts each floating node into the block that runs least, and copies what only cold code needs
// there.
void PlaceNodes(Function& function, PassContext& context);
// Gathers arithmetic on lanes into loops over the host's vectors.
void FormRuns(Function& function, PassContext& context);
// Divides the blocks among host functions of bounded size.
void CutPieces(Function& function, PassContext& context);

}  // namespace wavejit::jit::ir
