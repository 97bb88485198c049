#pragma once

#include "jit/program.h"
#include "lib/exec/dispatch.h"
#include "lib/exec/group.h"

namespace wavejit {

// Runs a launch's waves in place of native code's own loop, to watch each instruction. The launch
// then uses one thread.
class Observer {
 public:
  virtual ~Observer() = default;

  virtual void BeginLaunch(const Program& program, const Dispatch& dispatch) = 0;
  // Gives the member at `index` a turn, as Runner::Run does.
  virtual Stop Run(const Group& group, unsigned index) = 0;
  virtual void EndGroup(const Group& group) = 0;
  virtual void EndLaunch() = 0;
};

}  // namespace wavejit
