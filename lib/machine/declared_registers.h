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
  // The room that a region has for its values, before each Wave.
  size_t frame_bytes() const {
    return 32768 + size_t{4} * wave_size * (3 * (vectors + accumulators) + 64);
  }
  auto operator<=>(const DeclaredRegisters&) const = default;

  unsigned wave_size;
  unsigned vectors;
  unsigned accumulators;
};

}  // namespace wavejit
