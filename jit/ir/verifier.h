#pragma once

#include "absl/status/status.h"
#include "jit/ir/function.h"

namespace wavejit::jit::ir {

// Checks edges, types, which values may vary, and that each value is made before it is used. A
// mistake in a pass then becomes an error, not wrong code.
absl::Status Verify(Function& function);

}  // namespace wavejit::jit::ir
