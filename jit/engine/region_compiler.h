#pragma once

#include <functional>

#include "absl/status/statusor.h"
#include "jit/engine/region_plan.h"
#include "jit/front/region.h"
#include "jit/x86/compiler.h"
#include "jit/x86/region_function.h"

namespace wavejit::jit {

inline constexpr size_t kMaxRegionInstructions = 200'000;

// Tier 2's pipeline: from a flow graph to wave IR, through the passes, and then to host code a
// piece at a time, in any order. It needs no lock.
class RegionCompiler {
 public:
  // Sees the IR as it is lowered, and after each pass.
  using Watcher = std::function<void(std::string_view stage, const ir::Function&)>;

  // The graph must have nodes. The name is for profilers.
  RegionCompiler(FlowGraph graph, const RegionEntry& entry, const x86::Geometry& geometry,
                 std::string name)
      : graph_(std::move(graph)), entry_(entry), geometry_(geometry), name_(std::move(name)) {}

  // Only the first call does the work.
  const absl::StatusOr<RegionPlan>& Plan(const Watcher& watch = {});

  // The plan must have the piece.
  std::unique_ptr<llvm::Module> Emit(unsigned piece, const x86::Compiler& compiler,
                                     llvm::LLVMContext& context) const;

 private:
  absl::StatusOr<RegionPlan> MakePlan(const Watcher& watch);

  FlowGraph graph_;
  const RegionEntry entry_;
  const x86::Geometry geometry_;
  const std::string name_;
  uint32_t mode_ = 0;
  std::optional<absl::StatusOr<RegionPlan>> plan_;
  std::optional<x86::RegionLayout> layout_;
};

}  // namespace wavejit::jit
