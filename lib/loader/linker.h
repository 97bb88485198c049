#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"
#include "lib/loader/code_object.h"

namespace wavejit {

inline constexpr std::string_view kDescriptorSuffix = ".kd";

template <typename... Parts>
absl::Status Damaged(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat("damaged code object: ", parts...));
}

// What linking finds besides the image.
struct LinkResult {
  std::vector<std::span<const uint8_t>> metadata;  // MsgPack notes, in the file's bytes.
  uint32_t lds_bytes = 0;                          // Where the LDS symbols end; 0 if none.
};

// Fills in the sections, symbols, fixups and size of `code`, whose header has been read.
absl::StatusOr<LinkResult> Link(std::span<const uint8_t> elf, CodeObject& code);

}  // namespace wavejit
