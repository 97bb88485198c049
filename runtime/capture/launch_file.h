// The .launch format, which docs/capture.md specifies.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>

#include "absl/status/statusor.h"
#include "llvm/Support/MemoryBuffer.h"
#include "runtime/capture/description.h"

namespace wavejit::capture {

inline constexpr uint32_t kFormatVersion = 1;

// `page_at` gives the first content of each saved page.
absl::Status WriteLaunchFile(const std::string& path, const Description& launch,
                             const std::function<std::span<const uint8_t>(uint64_t)>& page_at);

class LaunchFile {
 public:
  // Errors name the path.
  static absl::StatusOr<LaunchFile> Open(const std::string& path);

  const Description& description() const { return description_; }
  // Unpacks the saved memory, and gives it piece by piece. A piece lies in one region.
  absl::Status ReadMemory(
      const std::function<void(uint64_t address, std::span<const uint8_t>)>& take) const;

 private:
  absl::Status Damaged(const std::string& cause) const;
  // Takes one block from the start of `rest`.
  absl::Status ReadBlock(llvm::StringRef& rest, uint64_t max_bytes,
                         std::vector<uint8_t>& plain) const;

  std::string path_;
  std::unique_ptr<llvm::MemoryBuffer> file_;
  llvm::StringRef memory_blocks_;
  Description description_;
};

}  // namespace wavejit::capture
