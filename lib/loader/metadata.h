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

struct Metadata {
  std::vector<KernelMetadata> kernels;
  std::vector<std::string> printf_formats;
};

// Reads one NT_AMDGPU_METADATA note.
absl::StatusOr<Metadata> ParseMetadata(std::span<const uint8_t> note);

}  // namespace wavejit
