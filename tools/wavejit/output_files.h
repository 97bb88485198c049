#pragma once

#include <cstdint>
#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace wavejit::cli {

bool IsStandardOutput(const std::string& path);

// The files that a command writes, all or none: each is written beside its place, and they are
// renamed only when all are whole.
class OutputFiles {
 public:
  struct Content {
    std::string path;  // As given to Plan.
    std::string head;
    std::span<const uint8_t> body;
  };

  // Checks, before the work is done, that the path can be written. "-" is standard output.
  absl::Status Plan(const std::string& path);
  static absl::Status Write(const std::vector<Content>& contents);
  bool uses_standard_output() const { return uses_standard_output_; }

 private:
  bool uses_standard_output_ = false;
  std::set<std::filesystem::path> planned_;
};

}  // namespace wavejit::cli
