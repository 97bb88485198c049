#include "lib/support/whole_file.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <cerrno>
#include <random>

#include "absl/strings/str_cat.h"
#include "lib/support/status_macros.h"

namespace wavejit {
namespace {

namespace fs = std::filesystem;

constexpr const char* kTemporaryPrefix = ".wavejit-partial-";

// A writer that is alive holds a lock on its file.
void RemoveAbandoned(const fs::path& folder) {
  std::error_code error;
  for (fs::directory_iterator each(folder, error), end; each != end; each.increment(error)) {
    if (!each->path().filename().string().starts_with(kTemporaryPrefix)) continue;
    const int file = open(each->path().c_str(), O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) continue;
    if (flock(file, LOCK_EX | LOCK_NB) == 0) unlink(each->path().c_str());
    close(file);
  }
}

}  // namespace

absl::Status CannotWrite(const std::string& path, int error) {
  if (error == 0) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrCat("cannot write '", path, "': ", std::generic_category().message(error)));
}

absl::StatusOr<fs::path> FindPlace(const std::string& path) {
  std::error_code error;
  std::error_code missing;
  fs::path place = fs::weakly_canonical(fs::absolute(path), error);
  while (!error && fs::is_symlink(place, missing))
    place = fs::weakly_canonical(place.parent_path() / fs::read_symlink(place), error);
  WAVEJIT_RETURN_IF_ERROR(CannotWrite(path, error.value()));
  return place;
}

bool IsStream(const std::string& path) {
  std::error_code missing;
  // Replacing the file behind /dev/stdout would lose what the shell has put there.
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") ||
         fs::is_other(path, missing);
}

int WriteAll(int file, std::string_view bytes) {
  rlimit limit = {};
  getrlimit(RLIMIT_FSIZE, &limit);
  struct stat about = {};
  if (limit.rlim_cur != RLIM_INFINITY && fstat(file, &about) == 0 && S_ISREG(about.st_mode) &&
      about.st_size + bytes.size() > limit.rlim_cur) {
    return EFBIG;
  }
  while (!bytes.empty()) {
    const ssize_t count = write(file, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return errno;
    bytes.remove_prefix(std::max<ssize_t>(count, 0));
  }
  return 0;
}

absl::Status WholeFile::Open() {
  WAVEJIT_ASSIGN_OR_RETURN(place_, FindPlace(path_));
  const fs::path folder = place_.parent_path();
  temporary_ = folder / absl::StrCat(kTemporaryPrefix, getpid(), "-", std::random_device()());
  file_ = open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
  if (file_ < 0) {
    RemoveAbandoned(folder);
    file_ = open(temporary_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, DEFFILEMODE);
    if (file_ < 0) return CannotWrite(path_, errno);
    has_name_ = true;
    flock(file_, LOCK_SH);
  }
  if (struct stat old = {}; stat(place_.c_str(), &old) == 0) {
    if (S_ISDIR(old.st_mode)) return CannotWrite(path_, EISDIR);
    fchmod(file_, old.st_mode & ACCESSPERMS);
  }
  return absl::OkStatus();
}

WholeFile::~WholeFile() {
  if (has_name_) unlink(temporary_.c_str());
  if (file_ >= 0) close(file_);
}

std::string WholeFile::handle_path() const {
  return absl::StrCat("/proc/", fs::read_symlink("/proc/self").string(), "/fd/", file_);
}

absl::Status WholeFile::Append(std::string_view bytes) {
  if (status_.ok()) status_ = CannotWrite(path_, WriteAll(file_, bytes));
  return status_;
}

absl::Status WholeFile::Commit() {
  if (!status_.ok()) return status_;
  // A link cannot replace an older file, but a rename can.
  has_name_ = has_name_ || linkat(AT_FDCWD, handle_path().c_str(), AT_FDCWD, temporary_.c_str(),
                                  AT_SYMLINK_FOLLOW) == 0;
  // A network file system reports a failed write when a descriptor is closed.
  if (!has_name_ || close(dup(file_)) != 0 || rename(temporary_.c_str(), place_.c_str()) != 0)
    return status_ = CannotWrite(path_, errno);
  has_name_ = false;
  return absl::OkStatus();
}

}  // namespace wavejit
