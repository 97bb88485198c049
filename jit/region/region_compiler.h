#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "jit/region/graph.h"
#include "jit/region/lone_loop_choice.h"
#include "jit/region/region_plan.h"

namespace wavejit::jit {

class Compiler;

// Compiles a region a piece at a time, in any order. It needs no lock.
class RegionCompiler {
 public:
  RegionCompiler(RegionGraph graph, std::string name);

  const RegionPlan& plan() const { return plan_; }
  // How deeply the function's innermost loop is nested.
  unsigned LoopDepth(unsigned function) const { return functions_[function].loop_depth; }
  // Gives object code, or nothing for a shortcut that has turned out too long.
  absl::StatusOr<std::string> Compile(unsigned piece, Compiler& compiler);

 private:
  class FunctionLowering;
  struct Function {
    unsigned first_node;
    unsigned first_call;
    unsigned loop_depth = 0;
  };

  RegionGraph graph_;
  std::string name_;
  std::vector<LoneLoop> lone_loops_;
  RegionPlan plan_;
  std::vector<unsigned> entry_of_node_;
  std::vector<Function> functions_;
};

}  // namespace wavejit::jit
