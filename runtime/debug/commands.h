#pragma once

#include "runtime/debug/views.h"

namespace wavejit::debug {

// Carries out one line of a user's. The session goes on after an error.
absl::StatusOr<Answer> Execute(Session& session, const std::string& line);

}  // namespace wavejit::debug
