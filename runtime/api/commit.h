#pragma once

namespace wavejit {

// The git commit that was built, or "unknown". cmake/Commit.cmake defines it.
const char* BuiltCommit();

}  // namespace wavejit
