#include "jit/region/shared_values.h"

#include "llvm/ADT/DenseSet.h"

namespace wavejit::jit {

void MarkSharedValues(RegionGraph::Node& node) {
  llvm::DenseSet<unsigned> shared;  // Vector registers on which the active lanes agree.
  for (RegionGraph::Instruction& instruction : node.instructions) {
    const Effects& effects = instruction.effects;
    instruction.is_shared =
        !effects.needs_wave && !effects.uses_lane && !effects.indexed && !effects.site &&
        llvm::all_of(effects.vector_reads, [&](unsigned each) { return shared.contains(each); });
    for (const unsigned number : effects.vector_writes) shared.erase(number);
    if (instruction.is_shared) shared.insert_range(effects.overwritten);
    if (effects.exec == Effects::kWidens || effects.exec == Effects::kReplaces) shared.clear();
  }
}

}  // namespace wavejit::jit
