// Finds what compiles source. An error says what to install.

#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace wavejit {

absl::StatusOr<std::string> FindClang();
absl::StatusOr<std::string> FindLibclc();
// The folder of ROCm's bitcode.
absl::StatusOr<std::string> FindDeviceLibraries();

}  // namespace wavejit
