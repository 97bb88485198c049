#pragma once

#include "jit/lower/value.h"
#include "lib/machine/memory_port.h"

namespace wavejit::jit {

// Each lane of the mask `lanes` reaches its `address` plus the uniform `offset`.
struct LaneAddresses {
  Space space;
  Value address;
  Value offset;
  Value lanes;
  std::optional<Value> mark;  // As Drifts::Mark gives it.
};

}  // namespace wavejit::jit
