#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "runtime/check/options.h"

namespace wavejit::device {

// What `wavejit exec` tells the processes of its command, through a file in its folder.
struct Settings {
  static absl::StatusOr<Settings> Read(const std::string& folder);
  absl::Status Write(const std::string& folder) const;

  std::string target;
  uint64_t gpus = 1;
  uint64_t threads = 0;
  uint64_t tier = 0;              // A Tier.
  uint64_t added_mode = 0;        // Bits for each wave's MODE.
  uint64_t max_instructions = 0;  // For each dispatch. 0 is no limit.
  bool summarizes = false;        // Whether each kernel's totals are wanted.
  check::Options checking;
  std::string capture_folder;  // Empty if nothing is captured.
  std::string capture_kernel;  // A part of the name.
  std::string folder;          // Where these were read from.
};

// Makes the folders above `path` too.
absl::Status WriteFile(const std::string& path, const std::string& text);

}  // namespace wavejit::device
