#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "tools/wavejit/npy.h"
#include "wavejit/wavejit.hpp"

namespace wavejit::cli {

struct DeviceArray {
  Buffer buffer;
  ArrayFormat format;
};

// Reads a .npy file, or any other file or pipe as bytes, straight into a new buffer.
absl::StatusOr<DeviceArray> ReadArray(const Device& device, const std::string& path);

}  // namespace wavejit::cli
