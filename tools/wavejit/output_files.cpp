#include "tools/wavejit/output_files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <deque>
#include <system_error>

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/raw_ostream.h"
#include "tools/wavejit/errors.h"

namespace wavejit::cli {
namespace {

namespace fs = std::filesystem;

absl::Status CannotWrite(const std::string& path, std::error_code error) {
  return error ? BadInput("cannot write '", path, "': ", error.message()) : absl::OkStatus();
}

std::error_code LastError() { return {errno, std::generic_category()}; }

// A device or a pipe, which is written in place.
bool IsStream(const std::string& path) {
  std::error_code missing;
  return IsStandardOutput(path) || fs::is_other(path, missing);
}

// Follows links, also one to a file that is not there yet, so that the link survives.
absl::StatusOr<fs::path> FindPlace(const std::string& path) {
  std::error_code error;
  std::error_code missing;
  fs::path place = fs::weakly_canonical(fs::absolute(path), error);
  while (!error && fs::is_symlink(place, missing)) {
    place = fs::weakly_canonical(place.parent_path() / fs::read_symlink(place), error);
  }
  WAVEJIT_RETURN_IF_ERROR(CannotWrite(path, error));
  return place;
}

std::error_code WriteAndClose(int descriptor, const OutputFiles::Content& content) {
  if (descriptor < 0) return LastError();
  llvm::raw_fd_ostream file(descriptor, /*shouldClose=*/true);
  file << content.head;
  file.write(reinterpret_cast<const char*>(content.body.data()), content.body.size());
  file.close();
  const std::error_code error = file.error();
  file.clear_error();
  return error;
}

// A file's next content, under a temporary name until it is committed.
class Replacement {
 public:
  Replacement() = default;
  Replacement(const Replacement&) = delete;
  Replacement& operator=(const Replacement&) = delete;
  ~Replacement() {
    if (!temporary_.empty()) unlink(temporary_.c_str());
  }

  absl::Status Write(const OutputFiles::Content& content) {
    path_ = content.path;
    WAVEJIT_ASSIGN_OR_RETURN(place_, FindPlace(path_));
    // The folder stays out of the model, where a % in its name would be replaced too.
    llvm::SmallString<32> name;
    llvm::sys::fs::createUniquePath(".wavejit-%%%%%%%%%%%%", name, /*MakeAbsolute=*/false);
    const fs::path temporary = place_.parent_path() / name.c_str();
    const int descriptor = open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL, DEFFILEMODE);
    if (descriptor < 0) return CannotWrite(path_, LastError());
    temporary_ = temporary;
    if (struct stat old = {}; stat(place_.c_str(), &old) == 0) {
      fchmod(descriptor, old.st_mode & ACCESSPERMS);
    }
    return CannotWrite(path_, WriteAndClose(descriptor, content));
  }

  absl::Status Commit() {
    std::error_code error;
    fs::rename(temporary_, place_, error);
    if (!error) temporary_.clear();
    return CannotWrite(path_, error);
  }

 private:
  std::string path_;
  fs::path place_;
  fs::path temporary_;
};

}  // namespace

// Replacing the file behind /dev/stdout would lose what the shell has put there.
bool IsStandardOutput(const std::string& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1";
}

absl::Status OutputFiles::Plan(const std::string& path) {
  if (path.empty()) return BadInput("the output path is empty");
  if (IsStream(path)) return absl::OkStatus();
  WAVEJIT_ASSIGN_OR_RETURN(const fs::path place, FindPlace(path));
  if (fs::is_directory(place) || !place.has_filename()) {
    return CannotWrite(path, std::make_error_code(std::errc::is_a_directory));
  }
  if (access((place.parent_path() / ".").c_str(), W_OK | X_OK) != 0 ||
      (fs::exists(place) && access(place.c_str(), W_OK) != 0)) {
    return CannotWrite(path, LastError());
  }
  if (!planned_.insert(place).second) {
    return BadInput("'", path, "' is already the path of another output");
  }
  return absl::OkStatus();
}

absl::Status OutputFiles::Write(const std::vector<Content>& contents) {
  // As errors, these leave no temporary file behind.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  std::deque<Replacement> replacements;
  for (const Content& content : contents) {
    if (IsStream(content.path)) continue;
    WAVEJIT_RETURN_IF_ERROR(replacements.emplace_back().Write(content));
  }
  for (const Content& content : contents) {
    if (!IsStream(content.path)) continue;
    const int descriptor =
        IsStandardOutput(content.path) ? dup(STDOUT_FILENO) : open(content.path.c_str(), O_WRONLY);
    WAVEJIT_RETURN_IF_ERROR(CannotWrite(content.path, WriteAndClose(descriptor, content)));
  }
  for (Replacement& replacement : replacements) WAVEJIT_RETURN_IF_ERROR(replacement.Commit());
  return absl::OkStatus();
}

}  // namespace wavejit::cli
