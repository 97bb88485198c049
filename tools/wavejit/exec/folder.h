#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace wavejit::cli {

// The installed libwavejit.so, and the preload shim beside it.
std::filesystem::path LibraryPath();
std::filesystem::path ShimPath();

// The temporary folder of one `wavejit exec`. The command's processes inherit a lock on it, and
// whichever `exec` next finds it unlocked removes it.
class ExecFolder {
 public:
  static absl::StatusOr<std::unique_ptr<ExecFolder>> Create();
  ExecFolder(const ExecFolder&) = delete;
  ~ExecFolder();

  const std::filesystem::path& path() const { return path_; }
  // Puts the shim and this folder in the environment.
  absl::Status Export() const;

 private:
  ExecFolder() = default;

  std::filesystem::path path_;
  int lock_ = -1;
};

}  // namespace wavejit::cli
