#include "runtime/capture/whole_file.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>
#include <filesystem>
#include <random>

#include "absl/strings/str_cat.h"
#include "llvm/Support/Errno.h"

namespace wavejit::capture {

namespace fs = std::filesystem;

absl::StatusOr<std::string> PrepareFolder(const std::string& folder) {
  std::error_code error;
  const fs::path path = fs::absolute(folder, error);
  if (!error) fs::create_directories(path, error);
  if (!error && access(path.c_str(), W_OK | X_OK) != 0) error = {errno, std::generic_category()};
  if (!error) return path.string();
  return absl::InvalidArgumentError(
      absl::StrCat("cannot capture into '", folder, "': ", error.message()));
}

WholeFile::WholeFile(std::string path) : path_(std::move(path)) {
  const fs::path folder = fs::path(path_).parent_path();
  temporary_ = folder / absl::StrCat(".wavejit-", getpid(), "-", std::random_device()());
  file_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
  if (file_ >= 0) return;
  file_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
  has_name_ = file_ >= 0;
  if (file_ < 0) open_error_ = errno;
}

WholeFile::~WholeFile() {
  if (file_ >= 0) close(file_);
  if (has_name_) unlink(temporary_.c_str());
}

absl::Status WholeFile::Failure(int error) const {
  return absl::InvalidArgumentError(
      absl::StrCat("cannot write '", path_, "': ", llvm::sys::StrError(error)));
}

absl::Status WholeFile::Append(std::string_view bytes) {
  if (open_error_ != 0) return Failure(open_error_);
  // Passing `ulimit -f` would kill the program.
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  size_ += bytes.size();
  if (size_ > limit.rlim_cur) return Failure(EFBIG);
  while (!bytes.empty()) {
    const ssize_t count = llvm::sys::RetryAfterSignal(-1, write, file_, bytes.data(), bytes.size());
    if (count < 0) return Failure(errno);
    bytes.remove_prefix(count);
  }
  return absl::OkStatus();
}

absl::Status WholeFile::Commit() {
  if (open_error_ != 0) return Failure(open_error_);
  // A link cannot replace an older file, but a rename can.
  has_name_ = has_name_ || linkat(AT_FDCWD, absl::StrCat("/proc/self/fd/", file_).c_str(), AT_FDCWD,
                                  temporary_.c_str(), AT_SYMLINK_FOLLOW) == 0;
  if (!has_name_ || close(std::exchange(file_, -1)) != 0 ||
      rename(temporary_.c_str(), path_.c_str()) != 0) {
    return Failure(errno);
  }
  has_name_ = false;
  return absl::OkStatus();
}

}  // namespace wavejit::capture
