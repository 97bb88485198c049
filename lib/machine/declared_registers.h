#pragma once

#include <compare>
#include <cstdint>

#include "lib/isa/target.h"

namespace wavejit {

// What a kernel's descriptor says of its waves' registers. Translated code relies on all of it.
struct DeclaredRegisters {
  bool HasVector(unsigned number) const {
    return number < vectors || number - kFirstAgpr < accumulators;
  }
  auto operator<=>(const DeclaredRegisters&) const = default;

  unsigned wave_size;
  unsigned vectors;
  unsigned accumulators;
  // A bit for each SGPR that starts with half of a pointer to the arguments, packet or queue.
  uint32_t constant_pointers;
};

}  // namespace wavejit
