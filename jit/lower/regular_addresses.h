#pragma once

#include <optional>

#include "jit/lower/host_span.h"
#include "jit/lower/progressions.h"

namespace wavejit::jit {

// The addresses of an access, where they are a progression. Their bounds are checked once for the
// whole workgroup, inactive lanes included.
struct RegularAddresses {
  // How many bytes past either end of a workgroup's addresses an access with this step may load.
  // Nothing if the step does not suit it.
  using Margin = llvm::function_ref<std::optional<uint64_t>(const Value& step)>;

  // Nothing unless the addresses are so. The builder must follow progressions, and `span` be
  // hoisted.
  static std::optional<RegularAddresses> Find(Builder& builder, const HostSpan& span,
                                              const Value& address, const Value& added,
                                              unsigned bytes, Margin margin_for);

  // The host's address for a work-item, given an i64 for each row of its ids.
  llvm::Value* Of(Builder& builder, llvm::function_ref<Value(unsigned row)> id) const;
  // A guess, since the high dwords are not compared.
  std::optional<uint32_t> DistanceFrom(const RegularAddresses& other) const;
  bool descends() const {
    return step.kind == Value::kKnown && static_cast<int32_t>(step.bits) < 0;
  }
  // Between a chunk's lanes in their own order and in that of their addresses.
  llvm::Value* Reorder(llvm::IRBuilder<>& ir, llvm::Value* chunk) const {
    return descends() ? ir.CreateVectorReverse(chunk) : chunk;
  }

  Progression low;
  llvm::Value* first;  // The first work-item's place in the host's memory.
  Value step;          // An i32, from one x to the next.
  Value offset;        // What is added to `low`.
  bool in_lds;
  bool prefetches = false;
};

// The size of a step that is known.
inline uint64_t StrideOf(const Value& step) {
  return std::abs(int64_t{static_cast<int32_t>(step.bits)});
}

}  // namespace wavejit::jit
