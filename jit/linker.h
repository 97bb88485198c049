#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "jit/slot.h"

namespace llvm {
class MemoryBuffer;
}

namespace wavejit::jit {

// Loads object code through ORC, for as long as it lives. Not thread-safe.
class Linker {
 public:
  Linker();
  ~Linker();

  // Gives the functions with these names, which no earlier object may have had.
  absl::StatusOr<std::vector<SlotFunction>> Load(std::unique_ptr<llvm::MemoryBuffer> object,
                                                 std::span<const std::string> names);

 private:
  struct Orc;
  std::unique_ptr<Orc> orc_;
};

}  // namespace wavejit::jit
