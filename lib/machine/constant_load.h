#pragma once

#include <cstdint>

namespace wavejit {

// A load from the arguments, the packet or the queue, which a launch makes once for all its waves.
struct ConstantLoad {
  bool Repeats(const ConstantLoad& other) const {
    return pointer == other.pointer && offset == other.offset && bytes == other.bytes &&
           is_scalar == other.is_scalar;
  }

  uint16_t pointer;  // Its first SGPR.
  uint16_t offset;
  uint16_t word;  // Where it goes in GroupFrame::words.
  uint8_t bytes;
  bool is_scalar;  // Then it may read on to the end of a line.
};

}  // namespace wavejit
