#pragma once

#include "runtime/exec/group.h"

namespace wavejit {

// Runs a launch's waves in place of native code's own loop, to watch each instruction. The launch
// then uses one thread.
class Observer {
 public:
  virtual ~Observer() = default;

  // Gives the member at `index` a turn, as Runner::Run does.
  virtual Stop Run(const Group& group, unsigned index) = 0;
  virtual void EndGroup(const Group& group) = 0;
};

}  // namespace wavejit
