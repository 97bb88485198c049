#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit {

struct BundledCode {
  std::string target_id;  // As in "gfx90a:xnack-".
  std::vector<uint8_t> elf;
};

// Whether the file is a clang offload bundle, or a host ELF file that may hold some.
bool MayHoldBundles(std::span<const uint8_t> file);
// Its AMDGPU code objects: one for each target of each source file. Bundles may be compressed.
absl::StatusOr<std::vector<BundledCode>> Unbundle(std::span<const uint8_t> file);

}  // namespace wavejit
