#include "jit/region/read_ahead_choice.h"

#include "jit/lower/read_ahead.h"

namespace wavejit::jit {
namespace {

using Instruction = RegionGraph::Instruction;

struct Load {
  unsigned node;
  Effects* effects;
  unsigned newest_source;  // One more than the last node with a load that its address follows from.
};

// Whether what has been read ahead is of no use after the instruction.
bool Disturbs(const Instruction& instruction) {
  return instruction.effects.changes_global ||
         std::ranges::any_of(instruction.effects.exits,
                             [](const Effects::Exit& exit) { return exit.why == Stop::kBarrier; });
}

// Takes the loads from node `head` on out of the list. An address that the loop itself has loaded
// seldom walks.
void ChooseForLoop(std::vector<Load>& loads, unsigned head) {
  llvm::SmallVector<Effects*> walks;
  for (; !loads.empty() && loads.back().node >= head; loads.pop_back()) {
    if (loads.back().newest_source <= head) walks.push_back(loads.back().effects);
  }
  for (Effects* each : walks) each->reads_ahead = walks.size() <= ReadAheadBuffers::kCount;
}

}  // namespace

void ChooseReadAhead(RegionGraph& graph) {
  unsigned first_quiet = 0;                    // No node from this one to the current one disturbs.
  std::vector<Load> loads;                     // In no such loop yet.
  llvm::DenseMap<unsigned, unsigned> sources;  // As Load::newest_source, for each vector register.
  for (unsigned i = 0; i < graph.nodes.size(); ++i) {
    for (Instruction& instruction : graph.nodes[i].instructions) {
      Effects& effects = instruction.effects;
      if (Disturbs(instruction)) first_quiet = i + 1;
      unsigned source = 0;
      for (const unsigned number : effects.vector_reads) source = std::max(source, sources[number]);
      if (effects.site && !effects.vector_writes.empty()) {
        loads.push_back({i, &effects, std::exchange(source, i + 1)});
      }
      for (const unsigned number : effects.vector_writes) sources[number] = source;
    }
    for (const unsigned head : graph.nodes[i].Successors()) {
      if (head >= first_quiet) ChooseForLoop(loads, head);
    }
  }
}

}  // namespace wavejit::jit
