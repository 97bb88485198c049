#include "tools/wavejit/output_files.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <deque>

#include "lib/support/whole_file.h"
#include "tools/wavejit/errors.h"

namespace wavejit::cli {
namespace {

namespace fs = std::filesystem;

bool IsWrittenInPlace(const std::string& path) { return IsStandardOutput(path) || IsStream(path); }

std::string_view BodyOf(const OutputFiles::Content& content) {
  return {reinterpret_cast<const char*>(content.body.data()), content.body.size()};
}

absl::Status WriteInPlace(const OutputFiles::Content& content) {
  const int file =
      IsStandardOutput(content.path) ? dup(STDOUT_FILENO) : open(content.path.c_str(), O_WRONLY);
  if (file < 0) return CannotWrite(content.path, errno);
  int error = WriteAll(file, content.head);
  if (error == 0) error = WriteAll(file, BodyOf(content));
  close(file);
  return CannotWrite(content.path, error);
}

}  // namespace

bool IsStandardOutput(const std::string& path) {
  return path == "-" || path == "/dev/stdout" || path == "/dev/fd/1";
}

absl::Status OutputFiles::Plan(const std::string& path) {
  if (path.empty()) return BadInput("the output path is empty");
  uses_standard_output_ |= IsStandardOutput(path);
  if (IsWrittenInPlace(path)) return absl::OkStatus();
  WAVEJIT_ASSIGN_OR_RETURN(const fs::path place, FindPlace(path));
  if (fs::is_directory(place) || !place.has_filename()) {
    return CannotWrite(path, EISDIR);
  }
  if (access((place.parent_path() / ".").c_str(), W_OK | X_OK) != 0 ||
      (fs::exists(place) && access(place.c_str(), W_OK) != 0)) {
    return CannotWrite(path, errno);
  }
  if (!planned_.insert(place).second) {
    return BadInput("'", path, "' is already the path of another output");
  }
  return absl::OkStatus();
}

absl::Status OutputFiles::Write(const std::vector<Content>& contents) {
  std::signal(SIGPIPE, SIG_IGN);
  std::deque<WholeFile> files;
  for (const Content& content : contents) {
    if (IsWrittenInPlace(content.path)) continue;
    WholeFile& file = files.emplace_back(content.path);
    WAVEJIT_RETURN_IF_ERROR(file.Append(content.head));
    WAVEJIT_RETURN_IF_ERROR(file.Append(BodyOf(content)));
  }
  for (const Content& content : contents) {
    if (IsWrittenInPlace(content.path)) WAVEJIT_RETURN_IF_ERROR(WriteInPlace(content));
  }
  for (WholeFile& file : files) WAVEJIT_RETURN_IF_ERROR(file.Commit());
  return absl::OkStatus();
}

}  // namespace wavejit::cli
