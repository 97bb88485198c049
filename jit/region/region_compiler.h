#pragma once

#include <string>

#include "absl/status/status.h"
#include "jit/region/graph.h"
#include "jit/region/lone_loop_choice.h"
#include "jit/region/native_region.h"

namespace wavejit::jit {

class Compiler;

// Compiles a region a function at a time. It needs no lock.
class RegionCompiler {
 public:
  RegionCompiler(RegionGraph graph, std::string name);

  bool done() const {
    return region_.objects.size() == graph_.functions + (region_.has_shortcut() ? 1 : 0);
  }
  absl::Status CompileNext(Compiler& compiler);
  NativeRegion& region() { return region_; }

 private:
  class FunctionLowering;

  RegionGraph graph_;
  std::string name_;
  std::vector<LoneLoop> lone_loops_;
  NativeRegion region_;
  std::vector<unsigned> entry_of_node_;
  unsigned next_node_ = 0;
  unsigned next_call_ = 0;
};

}  // namespace wavejit::jit
