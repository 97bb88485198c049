#pragma once

#include <bit>

#include "jit/ir/function.h"
#include "lib/machine/memory_port.h"

namespace wavejit::jit::ir {

// The operands of kLoad, kStore, kAtomic and kScalarLoad. Each lane of the mask reaches its address
// plus the uniform offset. The site is a byte offset into MemoryPort::sites. A bad access stops the
// wave at the PC. The results are dwords, and may be anything in the other lanes.
struct AccessOperand {
  enum : uint8_t { kAddress, kOffset, kLanes, kSite, kPc, kCount, kData };
};

// The operands of kRegularLoad and kRegularStore. Each lane reaches base + stride * steps +
// offsets, where the last two are known and not negative. A guard has found all of that within
// bounds, but the host may yet refuse it.
struct RegularOperand {
  enum : uint8_t { kBase, kStride, kSteps, kOffsets, kLanes, kSite, kPc, kData };
};

// The immediate of an access.
struct Transfer {
  enum Method : uint8_t {
    kProbe,   // Test at run time how the lanes lie. That is much code, which patterns share.
    kGather,  // Expect no order.
    kService,
  };

  static Transfer Of(const Node& node) {
    return std::bit_cast<Transfer>(static_cast<uint32_t>(node.immediate));
  }
  uint64_t Immediate() const { return std::bit_cast<uint32_t>(*this); }
  unsigned dwords() const { return (bytes + 3) / 4; }

  uint8_t bytes;
  Space space = Space::kGlobal;
  Method method = kProbe;
  // For kScalarLoad and kLoad, that it must see what others have written. For kReaches, that the
  // access touches bytes which no active lane names.
  bool is_special = false;
};

inline constexpr const char* kSpaceNames[] = {"global", "flat", "lds", "scratch"};
inline constexpr const char* kMethodNames[] = {"probe", "gather", "service"};

constexpr bool HasTransfer(Op op) {
  return op == Op::kReaches || op == Op::kRegularLoad ||
         (op >= Op::kLoad && op <= Op::kRegularStore);
}

// The operands of kMatmul: these arrays, one after another. docs/pcode.md describes them. The
// node's type is that of the sums, and its immediate holds the other lengths. With a body, it is
// `matmul_by`: the parameters are a step's dwords of A, then those of B, then the sum.
struct MatmulOperands {
  enum Part : uint8_t { kA, kAStarts, kASteps, kB, kBStarts, kBSteps, kFactor, kSelectors, kC };
  static constexpr unsigned kParts = 9;
  // How many elements from a step's place a selector can reach.
  static constexpr unsigned kSelectorReach = 4;

  static MatmulOperands Of(const Node& node) {
    return std::bit_cast<MatmulOperands>(node.immediate);
  }
  uint64_t Immediate() const { return std::bit_cast<uint64_t>(*this); }

  uint8_t a;
  uint8_t b;
  uint16_t steps;
  bool is_sparse;
  uint8_t holds_pairs;   // Bit 0 for A and bit 1 for B: each element is two halves.
  uint8_t products = 1;  // In each of the body's steps.
  uint8_t dwords = 1;    // Of A and B that make one factor. They are neighbouring elements.
};

}  // namespace wavejit::jit::ir
