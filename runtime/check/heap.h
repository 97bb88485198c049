#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include "lib/machine/address_space.h"

namespace wavejit::check {

// The blocks that a runtime has handed out, to the byte. Each is followed by padding, and a freed
// one is held back for a while, so that a stray access meets no other block. Thread-safe.
class Heap {
 public:
  struct Violation {
    const char* cause;
    std::string location;
  };

  // What the runtime must allocate for a block.
  static uint64_t Padded(uint64_t size);

  void Add(uint64_t address, uint64_t size);
  // The size that the runtime knows this memory by.
  uint64_t SizeInRuntime(uint64_t address, uint64_t size) const;
  // Gives a block that the runtime may free now, or 0. Call it with 0 until it gives 0.
  uint64_t Retire(uint64_t address);

  // As Bounds::Narrow.
  bool Narrow(Mapping& mapping, uint64_t address) const;
  std::optional<Violation> Judge(uint64_t start, uint64_t end) const;

 private:
  struct Block {
    uint64_t start;
    uint64_t size;
    bool is_freed = false;
  };
  using Blocks = std::map<uint64_t, Block>;  // By the end of their padding.

  Blocks::const_iterator FindViolated(uint64_t start, uint64_t end) const;
  Blocks::const_iterator FindStart(uint64_t address) const;

  mutable std::mutex mutex_;
  Blocks blocks_;
  std::deque<uint64_t> freed_;  // Their keys, oldest first.
  uint64_t freed_bytes_ = 0;
};

}  // namespace wavejit::check
