#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "lib/support/element_type.h"

namespace wavejit::cli {

// The value's bytes. Floats round to nearest; a value out of range is an error.
absl::StatusOr<std::string> ParseScalar(const ElementType& type, const std::string& text);

}  // namespace wavejit::cli
