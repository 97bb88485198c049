#pragma once

#include "jit/x86/value.h"
#include "lib/machine/memory_port.h"

namespace wavejit::jit::x86 {

// Each lane of the mask `lanes` reaches its `address` plus the uniform `offset`.
struct LaneAddresses {
  Space space;
  Value address;
  Value offset;
  Value lanes;
  Value site;  // An offset into MemoryPort::sites.
};

}  // namespace wavejit::jit::x86
