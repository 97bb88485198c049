#pragma once

#include <cstdint>

namespace wavejit::device {

// What this process could use, with swap.
uint64_t HostMemoryBytes();

}  // namespace wavejit::device
