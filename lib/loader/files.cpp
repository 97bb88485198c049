#include "lib/loader/files.h"

#include <filesystem>

#include "absl/strings/str_cat.h"
#include "lib/support/status_macros.h"
#include "lib/support/whole_file.h"
#include "llvm/Support/FileSystem.h"

namespace wavejit {

namespace fs = llvm::sys::fs;

absl::Status About(const std::string& path, const std::string& message) {
  return absl::InvalidArgumentError(absl::StrCat(path, ": ", message));
}

absl::StatusOr<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(const std::string& path,
                                                             uint64_t max_bytes) {
  fs::file_status status;
  if (const std::error_code error = fs::status(path, status)) return About(path, error.message());
  // A device such as /dev/zero has no end.
  if (status.type() != fs::file_type::regular_file && status.type() != fs::file_type::fifo_file) {
    return About(path, "not a file");
  }
  if (status.getSize() > max_bytes) {
    return About(path, absl::StrCat("above the limit of ", max_bytes >> 30, " GiB"));
  }
  auto buffer =
      llvm::MemoryBuffer::getFile(path, /*IsText=*/false, /*RequiresNullTerminator=*/false);
  if (!buffer) return About(path, buffer.getError().message());
  return std::move(*buffer);
}

Workspace::Workspace() : error_(fs::createUniqueDirectory("wavejit", folder_)) {}

Workspace::~Workspace() {
  if (!error_) std::filesystem::remove_all(folder_.c_str(), error_);
}

absl::StatusOr<std::string> Workspace::Write(const char* name, std::string_view text) const {
  if (error_) return About(Path(name), "cannot write a temporary file: " + error_.message());
  WholeFile file(Path(name));
  WAVEJIT_RETURN_IF_ERROR(file.Append(text));
  WAVEJIT_RETURN_IF_ERROR(file.Commit());
  return Path(name);
}

}  // namespace wavejit
