#pragma once

#include <optional>
#include <vector>

#include "jit/region/graph.h"
#include "lib/machine/serial_plan.h"

namespace wavejit::jit {

// A loop, as scalar code for one lane that is active at its start.
struct LaneFunction {
  enum Argument : uint8_t {
    kWave,
    kPlan,  // A SerialPlan or a StragglerRound.
    kLane,
    kPlanning,
    // These stand for values that only the whole wave has. The loop must not depend on them.
    kExec,
    kFinished,
    kRegionBase,
    kArguments,
  };
  struct Register {
    bool is_vector;
    unsigned number;

    auto operator<=>(const Register&) const = default;
  };
  struct Result : Register {
    bool only_resumes;  // Nothing reads it once the loop has finished.
    llvm::CallInst* keep;
  };
  struct Translation {
    llvm::CallInst* call;  // It takes an address and gives the host's.
    bool is_scalar;
    SerialLoop::Reach reach;
  };

  // Whether any code, or else one value, uses what only the whole wave has.
  bool DependsOnWave() const;
  bool DependsOnWave(llvm::Value* value) const;

  // The calls are to functions with no definition, and stand for what LowerPlan adds.
  llvm::Function* function;
  std::vector<Translation> translations;
  std::vector<Result> results;  // In the order of the plan's rows. Each trip ends by keeping them.
  bool diverges;                // Lanes leave the loop by leaving EXEC.
  std::optional<unsigned> finished_mask;  // A scalar register that collects those lanes.
  llvm::Value* has_bounds = nullptr;      // Whether those that are loaded before the loop could be.
};

// The host's address for a translation, and whether the access lies within its site or LDS. With
// `backed`, it must also be safe to read if the lane is inactive.
std::array<llvm::Value*, 2> TranslateAlone(Builder& builder, WaveState& state,
                                           const LaneFunction::Translation& translation,
                                           bool backed);

llvm::Function* DeclareLaneFunction(llvm::Module& module, Builder& builder);
// Makes the function give false if the condition holds. Code then goes just before that return.
void LeaveIf(llvm::IRBuilder<>& ir, llvm::Value* condition, llvm::Instruction* before);

// For a loop of one node. Nothing if one lane's work may depend on another's, other than through
// memory.
std::optional<LaneFunction> LowerForOneLane(llvm::Module& module, const RegionGraph& graph,
                                            const RegionGraph::Node& node);

}  // namespace wavejit::jit
