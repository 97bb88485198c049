#pragma once

#include <cstdint>
#include <span>

#include "absl/status/status.h"
#include "lib/loader/code_object.h"

namespace wavejit {

// Checks an ELF header, and sets the target, target id, version and type of `code` from it.
absl::Status ReadElfHeader(std::span<const uint8_t> elf, const Target* wanted, CodeObject& code);

}  // namespace wavejit
