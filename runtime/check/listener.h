#pragma once

#include <span>

#include "runtime/check/step.h"

namespace wavejit::check {

// Follows a launch's waves, as closely as it chooses for each.
class Listener {
 public:
  // It may change in any call.
  struct Interest {
    bool each_instruction = false;
    bool stores = false;
    std::span<const uint64_t> pcs;  // Sorted.
  };

  virtual ~Listener() = default;

  virtual void BeginTurn(const Step& step) = 0;
  // These two are called at least for the instructions that it wants. False ends the turn there.
  virtual bool Before(const Step& /*step*/) { return true; }
  virtual void After(const Step& /*step*/, Stop /*stop*/) {}  // Unless it faulted.
  // After each call, and each jump to a computed address.
  virtual void Jumped(const Step& /*step*/) {}
  // Before a store or an atomic changes memory.
  virtual void Store(const Step& /*step*/, const Touch& /*touch*/) {}
  virtual void Found(const Finding& /*finding*/) {}
  virtual void EndTurn(const Step& /*step*/, Stop /*stop*/) {}
  virtual void EndGroup(const Group& group) = 0;

  Interest interest;
};

}  // namespace wavejit::check
