#pragma once

#include <string>

#include "absl/status/status.h"
#include "runtime/device/model.h"

namespace wavejit::device {

// Writes what the kernel would show in /dev and /sys, at the same paths under `folder`.
absl::Status WriteTopology(const std::string& folder, const Model& model, unsigned gpus);

}  // namespace wavejit::device
