#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace wavejit {

// Where a file of that name is or would be. It follows links, so that they survive.
absl::StatusOr<std::filesystem::path> FindPlace(const std::string& path);
// A device or a pipe, which can only be written in place.
bool IsStream(const std::string& path);
absl::Status CannotWrite(const std::string& path, int error);
// Gives an errno, or 0. It refuses to pass `ulimit -f`, which would kill the program.
int WriteAll(int file, std::string_view bytes);

// A file that appears whole or not at all, even if the process is killed. It has no name until it
// is committed. Where the file system needs one, the next WholeFile in the folder clears it up.
class WholeFile {
 public:
  explicit WholeFile(std::string path) : path_(std::move(path)), status_(Open()) {}
  WholeFile(const WholeFile&) = delete;
  WholeFile& operator=(const WholeFile&) = delete;
  ~WholeFile();

  const absl::Status& status() const { return status_; }
  // Other processes can open this while the object lives, before a commit and after.
  std::string handle_path() const;
  absl::Status Append(std::string_view bytes);
  absl::Status Commit();

 private:
  absl::Status Open();

  std::string path_;
  std::filesystem::path place_;
  std::filesystem::path temporary_;
  bool has_name_ = false;
  int file_ = -1;
  absl::Status status_;
};

}  // namespace wavejit
