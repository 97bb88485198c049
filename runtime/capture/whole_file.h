#pragma once

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace wavejit::capture {

// Makes a folder and checks that it can be written. Gives its absolute path.
absl::StatusOr<std::string> PrepareFolder(const std::string& folder);

// A file that appears whole or not at all, even if the process is killed: where the file system
// allows, it has no name until it is committed.
class WholeFile {
 public:
  explicit WholeFile(std::string path);
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  ~WholeFile();

  absl::Status Append(std::string_view bytes);
  absl::Status Commit();

 private:
  absl::Status Failure(int error) const;

  std::string path_;
  std::string temporary_;
  bool has_name_ = false;
  int file_ = -1;
  int open_error_ = 0;
  uint64_t size_ = 0;
};

}  // namespace wavejit::capture
