#pragma once

#include "runtime/check/step.h"

namespace wavejit::check {

// Is told of each instruction of the waves that it chooses.
class Listener {
 public:
  virtual ~Listener() = default;

  // Whether it wants this turn of the step's wave.
  virtual bool BeginTurn(const Step& step) = 0;
  // After an instruction that did not fault.
  virtual void Add(const Step& step, Stop stop) = 0;
  virtual void EndGroup(const Group& group) = 0;
};

}  // namespace wavejit::check
