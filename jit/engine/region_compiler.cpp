#include "jit/engine/region_compiler.h"

#include <map>

#include "jit/passes/passes.h"
#include "lib/support/status_macros.h"
#include "llvm/ADT/StringExtras.h"

namespace wavejit::jit {
namespace {

void CopyCode(const FlowGraph& graph, RegionPlan& plan) {
  std::map<uint64_t, const Placement*> by_pc;
  for (const FlowGraph::Node& node : graph.nodes) {
    plan.sizes.instructions += node.instructions.size();
    for (const RegionInstruction& instruction : node.instructions)
      by_pc[instruction.placement.pc] = &instruction.placement;
  }
  for (const auto& [pc, placement] : by_pc) {
    if (plan.ranges.empty() || plan.ranges.back().pc + plan.ranges.back().bytes != pc)
      plan.ranges.push_back({pc, 0});
    plan.ranges.back().bytes += placement->next_pc - pc;
    const auto* bytes = reinterpret_cast<const char*>(placement->words.data());
    plan.code.insert(plan.code.end(), bytes, bytes + (placement->next_pc - pc));
  }
}

}  // namespace

absl::StatusOr<RegionPlan> RegionCompiler::MakePlan(const Watcher& watch) {
  FlowGraph graph = std::move(graph_);
  mode_ = graph.nodes.front().start().mode;
  LoweredRegion lowered = LowerRegion(graph, entry_);
  const auto show = [&](std::string_view stage) {
    if (watch) watch(stage, lowered.function);
  };
  show("lowering");
  ir::PassContext context = {geometry_.chunks(), entry_.kernel ? entry_.kernel->lds_bytes : 0};
  WAVEJIT_RETURN_IF_ERROR(ir::RunRegionPasses(lowered.function, context, show));
  const x86::RegionLayout& layout = layout_.emplace(std::move(lowered.function));

  RegionPlan plan = {.constant_loads = std::move(context.constant_loads)};
  CopyCode(graph, plan);
  if (layout.homes.frame_bytes() > graph.registers.frame_bytes()) return plan;
  plan.sizes.pieces = layout.function.blocks.back()->piece + 1;
  plan.sizes.frame_bytes = layout.homes.frame_bytes();
  plan.sizes.shared_bytes = layout.homes.shared_bytes();
  plan.sizes.nodes = layout.function.nodes.size();
  plan.sizes.has_barriers = layout.has_barriers ? 1 : 0;
  for (const ir::Block* entry : layout.entries) plan.pieces_of_entries.push_back(entry->piece);
  for (const ir::Block* block : layout.function.blocks) {
    if (block->pc) plan.starts.push_back({*block->pc, block->piece});
  }
  for (const Placement& call : lowered.calls) plan.calls.push_back({call.pc, call.mode});
  return plan;
}

const absl::StatusOr<RegionPlan>& RegionCompiler::Plan(const Watcher& watch) {
  if (!plan_) plan_ = MakePlan(watch);
  return *plan_;
}

std::unique_ptr<llvm::Module> RegionCompiler::Emit(unsigned piece, const x86::Compiler& compiler,
                                                   llvm::LLVMContext& context) const {
  std::unique_ptr<llvm::Module> module = compiler.NewModule(context);
  // LLVM gives some names a meaning, and the kernel's may be any text.
  const std::string name =
      "kernel." + llvm::join(llvm::split(llvm::StringRef(name_).split('\0').first, '\n'), " ") +
      "." + std::to_string(piece);
  x86::EmitPiece(*module, name, geometry_, *layout_, piece, mode_);
  return module;
}

}  // namespace wavejit::jit
