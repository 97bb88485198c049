#pragma once

#include <span>

#include "absl/status/statusor.h"
#include "lib/pcode/syntax.h"
#include "specs/embedded.h"

namespace wavejit::pcode {

// Reads the files whose names end in .pcode. Their text must outlive the result.
absl::StatusOr<Syntax> Parse(std::span<const SpecFile> files);

}  // namespace wavejit::pcode
