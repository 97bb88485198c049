#pragma once

#include <vector>

#include "runtime/exec/group.h"

namespace wavejit {

// Runs one thread's waves in place of native code's own loop, to watch each instruction.
class Observer {
 public:
  // A launch stays on one thread for this many, so a short one always shows the same.
  static constexpr uint64_t kSoloInstructions = 4000;

  virtual ~Observer() = default;

  // Gives the member at `index` a turn, as Runner::Run does.
  virtual Stop Run(const Group& group, unsigned index) = 0;
  virtual void EndGroup(const Group& group) = 0;
  // Gives one for each further thread that the launch is to have, up to `most`.
  virtual std::vector<Observer*> Recruit(unsigned most) = 0;
};

}  // namespace wavejit
