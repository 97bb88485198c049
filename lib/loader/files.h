#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <system_error>

#include "absl/status/statusor.h"
#include "lib/loader/code_object.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/MemoryBuffer.h"

namespace wavejit {

absl::Status About(const std::string& path, const std::string& message);
absl::StatusOr<std::unique_ptr<llvm::MemoryBuffer>> ReadFile(const std::string& path,
                                                             uint64_t max_bytes = kMaxFileBytes);

// A private folder that is removed with its files.
class Workspace {
 public:
  Workspace();
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;
  ~Workspace();

  std::string Path(const char* name) const { return (folder_ + "/" + name).str(); }
  absl::StatusOr<std::string> Write(const char* name, std::string_view text) const;

 private:
  llvm::SmallString<128> folder_;
  std::error_code error_;
};

}  // namespace wavejit
