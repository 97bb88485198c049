#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "jit/ir/function.h"

namespace wavejit::jit::ir {

// The IR as text, which docs/architecture.md shows. A name starts with v if its value varies, and
// with s if it is uniform. A node that floats stands before its first user.
std::string Print(const Function& function);

// Takes the nodes as they are written, and leaves all arithmetic floating.
absl::StatusOr<Function> Parse(std::string_view text);

}  // namespace wavejit::jit::ir
