#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit::cli {

// Runs a command to its end, and gives its status as waitpid does. It gets the signals that are
// sent to this process, and dies with it.
absl::StatusOr<int> RunChild(const std::vector<std::string>& command);

}  // namespace wavejit::cli
