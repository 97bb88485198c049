#pragma once

#include "jit/ir/function.h"

namespace wavejit::jit::x86 {

// Where a value waits in memory. A host has too few registers to keep a wave's vectors in them for
// long, and LLVM takes superlinear time to find that out.
struct Home {
  enum Kind : uint8_t {
    kNone,
    kStack,   // Within one block.
    kFrame,   // Before the Wave.
    kShared,  // After the GroupFrame.
  };

  bool operator==(const Home&) const = default;

  Kind kind = kNone;
  // A scalar's slot, or the row of each half of a vector.
  std::array<uint32_t, 2> slots = {};
};

// Gives a home to each value of a placed function that needs one. Others are LLVM's to keep.
class Homes {
 public:
  explicit Homes(ir::Function& function);

  const Home& Of(const ir::Node& node) const { return homes_[node.id]; }
  // From the start of the stack's rows, from the Wave, or from the GroupFrame.
  int64_t OffsetOf(const ir::Node& node, unsigned half) const;

  // Whether a wave can come to the block with nothing in the host's registers.
  bool IsEntry(const ir::Block& block) const { return is_entry_[block.index]; }

  size_t stack_bytes() const { return Bytes(Home::kStack); }
  size_t frame_bytes() const { return Bytes(Home::kFrame); }
  size_t shared_bytes() const { return Bytes(Home::kShared); }

 private:
  class Allocator;

  size_t ScalarBytes(Home::Kind kind) const;
  size_t Bytes(Home::Kind kind) const { return ScalarBytes(kind) + row_bytes_ * counts_[kind][1]; }

  size_t row_bytes_;
  std::vector<Home> homes_;
  std::vector<bool> is_entry_;
  std::array<std::array<uint32_t, 2>, 4> counts_ = {};  // By kind: scalars, then rows.
};

}  // namespace wavejit::jit::x86
