#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/strings/str_cat.h"
#include "lib/support/status_macros.h"

namespace wavejit::cli {

template <typename... Parts>
absl::Status BadInput(const Parts&... parts) {
  return absl::InvalidArgumentError(absl::StrCat(parts...));
}

// Puts where an error happened before its message.
inline absl::Status Within(const std::string& place, const absl::Status& status) {
  return status.ok() ? status : BadInput(place, ": ", status.message());
}

}  // namespace wavejit::cli
