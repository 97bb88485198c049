#pragma once

#include <memory>
#include <string_view>

#include "absl/status/statusor.h"
#include "lib/machine/slot.h"

namespace wavejit::jit {

// Loads object code through ORC, for as long as it lives. Not thread-safe.
class Linker {
 public:
  Linker();
  ~Linker();

  // Gives the object's one function.
  absl::StatusOr<SlotFunction> Load(std::string_view object);

 private:
  struct Orc;
  std::unique_ptr<Orc> orc_;
};

}  // namespace wavejit::jit
