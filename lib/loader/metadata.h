#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "lib/loader/kernel.h"

namespace wavejit {

struct KernelMetadata {
  std::string descriptor_symbol;
  Kernel kernel;  // Without its descriptor.
};

// Reads one NT_AMDGPU_METADATA note.
absl::StatusOr<std::vector<KernelMetadata>> ParseMetadata(std::span<const uint8_t> note);

}  // namespace wavejit
